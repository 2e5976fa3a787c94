"""A table as lines of text: with cards in frames where there is room, or else a line a seat."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest

from rich.text import Text

from pitboss.runner.cli.log import traffic_line
from pitboss.runner.cli.watch.scene import Scene, SeatArea
from pitboss.runner.output.rounds import OUTCOME_STYLES, amount, does, result_lines, seat_text
from pitboss.table.cards import Card
from pitboss.table.hands import Hand
from pitboss.table.messages import DEALER, Ending
from pitboss.table.spots import Action

Lines = list[Text]
_SUITS = {"Hearts": "♥", "Spades": "♠", "Diamonds": "♦", "Clubs": "♣"}
_RED, _BLACK, _BACK = "bold #c00000 on #ffffff", "bold #000000 on #ffffff", "#ffffff on #204a9a"
_IN_ASCII = str.maketrans("╭╮╰╯─│░▶♥♠♦♣→…", "++++-|#>HSDC>~")
_GAP = 2


def fitted(line: Text, width: int, is_ascii: bool = False) -> Text:
    line = line.copy()
    line.plain = line.plain.replace("\n", " ")
    line.truncate(width, overflow="ellipsis", pad=True)
    if is_ascii:
        line.plain = line.plain.translate(_IN_ASCII)
    return line


def column_width(width: int, columns: int) -> int:
    return (width - _GAP * (columns - 1)) // columns


def side_by_side(blocks: Sequence[Lines], width: int, columns: int) -> Lines:
    """The blocks in rows of so many columns, within this width."""
    each = column_width(width, columns)
    return [
        Text(" " * _GAP).join(fitted(part, each) for part in parts)
        for first in range(0, len(blocks), columns)
        for parts in zip_longest(*blocks[first : first + columns], fillvalue=Text())
    ]


def rule(title: str, width: int) -> Text:
    return Text(f"── {title} ".ljust(width, "─") if title else "─" * width, "dim")


def seat_lines(scene: Scene, width: int, height: int) -> Lines:
    """The largest drawing of the seats that fits."""
    blocks = {seat: [_label(scene, seat), *_framed(scene, seat)] for seat in scene.areas}
    dealer = [blocks.pop(DEALER)] if DEALER in blocks else []
    # By the room alone, so that the seats do not move about as the cards come.
    rows = height // 4 - len(dealer)
    columns = -(-len(blocks) // max(rows, 1))
    widest = max(len(block[1]) for block in blocks.values())
    if rows < 1 or max(widest, 24) > column_width(width, columns):
        return compact_lines(scene)
    return side_by_side(dealer, width, 1) + side_by_side([*blocks.values()], width, columns)


def compact_lines(scene: Scene) -> Lines:
    lines = []
    for seat, area in scene.areas.items():
        hands = (Text(" ").join([*_chips(area, hand), *_sum(hand)]) for hand in area.hands)
        name = fitted(Text.assemble(_pointer(scene, seat), seat_text(seat)), 11)
        lines.append(Text.assemble(name, Text(" │ ").join(hands), " ", _status(scene, area)))
    return lines


def message_lines(scene: Scene, count: int) -> Lines:
    lines: Lines = []
    for message in [*scene.messages][-count:] if count > 0 else ():
        lines.append(traffic_line(message, scene.game, "→"))
        if isinstance(message, Ending) and scene.game.scored_by != "money":
            lines += result_lines(message, scene.game)[-1:]  # without the hands, which are in view
    return lines[-count:]


def _pointer(scene: Scene, seat: int) -> Text:
    return Text("▶ " if scene.turn == seat else "  ", "bold yellow")


def _label(scene: Scene, seat: int) -> Text:
    status = _status(scene, scene.areas[seat])
    name = Text(f"({scene.names[seat]})", "dim")
    parts = filter(None, [seat_text(seat), status, name])
    return Text.assemble(_pointer(scene, seat), Text(" ").join(parts))


def _status(scene: Scene, area: SeatArea) -> Text:
    if result := area.result:
        word = {"win": "wins", "push": "pushes", "loss": "loses"}[result.outcome]
        if scene.game.scored_by == "shared wins" and result.outcome == "push":
            word = "shares the win"
        has_units = scene.game.scored_by == "money" and result.net
        units = f" {amount(abs(result.net))}" if has_units else ""
        return Text(word + units, OUTCOME_STYLES[result.outcome])
    facts = [] if area.bet is None else [f"bets {area.bet:,}"]
    if area.insured:
        facts.append("insured")
    if area.last_action is not None and not isinstance(area.last_action, Action):
        facts.append(f"chose {area.last_action}")
    elif area.last_action in (Action.DOUBLE, Action.SURRENDER):
        facts.append(f"{area.last_action}s")
    elif area.last_action is Action.STAND and not scene.game.has_bets:
        facts.append(does(scene.game.kind.stand_word))
    return Text(", ".join(facts))


def _total(hand: Hand) -> Text:
    if hand.bust:
        return Text(f"{hand.total} bust", "bold red")
    return Text(str(hand.total) if hand.cards else "", "bold")


def _sum(hand: Hand) -> Lines:
    return [Text("="), _total(hand)] if hand.cards else []


def _faces(area: SeatArea, hand: Hand) -> Iterable[Card | None]:
    return [*hand.cards, *[None] * area.face_down]


def _face(card: Card | None) -> tuple[str, str]:
    if card is None:
        return "░░░", _BACK
    colour = _RED if card.suit in ("Hearts", "Diamonds") else _BLACK
    return f"{card.rank:<2}{_SUITS[card.suit]}", colour


def _chips(area: SeatArea, hand: Hand) -> Lines:
    faces = map(_face, _faces(area, hand))
    return [Text(face.replace(" ", ""), style) for face, style in faces]


def _framed(scene: Scene, seat: int) -> Lines:
    area = scene.areas[seat]
    top, middle, bottom = rows = [Text("  ") for _ in range(3)]
    for index, hand in enumerate(area.hands):
        for face, style in map(_face, _faces(area, hand)):
            for row, text in zip(rows, ("╭───╮", f"│{face}│", "╰───╯"), strict=True):
                row.append(text, style)
        is_active = bool(area.hands[1:]) and scene.turn == seat and index == area.in_play
        total = _total(hand)
        total.stylize("reverse" if is_active else "")
        middle.append(Text.assemble(" ", total, " "))
        for row in (top, bottom):
            row.pad_right(len(total) + 2)
    return rows
