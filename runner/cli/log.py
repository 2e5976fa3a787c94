"""Shows messages as they pass, each as a readable line: who to whom, and what."""

from collections.abc import Callable

from rich.text import Text

from pitboss.agents.counting.counter import CountedBet, RunningCountBet
from pitboss.runner.output.results import listed
from pitboss.runner.output.rounds import amount, card_text, does, hand_text, result_lines, seat_text
from pitboss.runner.output.screen import Screen
from pitboss.table import messages as m
from pitboss.table.failures import AgentError
from pitboss.table.games.game import GameConfig
from pitboss.table.messages import Ending, GameEnded, Message, RoundStarted
from pitboss.table.questions import (
    Answer,
    BetRequest,
    InsuranceRequest,
    Question,
    SpeechRequest,
    Turn,
)
from pitboss.table.records import one_line, particulars_of
from pitboss.table.spots import Action, in_order, menu_of, word_for

_RULE_WIDTH = 60


class Log:
    """`mark` names the table or the rival on each line. Unmarked, rounds are set apart."""

    def __init__(
        self,
        screen: Screen,
        game: GameConfig,
        level: str,
        mark: Callable[[int, int], str] | None = None,
    ) -> None:
        self._screen = screen
        self._game = game
        self._shows_traffic = level == "messages"
        self._mark = mark
        self._dash = "-" if screen.is_ascii else "─"
        self._has_shown = False

    def __call__(self, table: int, rival: int, message: Message) -> None:
        lines = self._lines(message)
        if self._mark:
            mark = (self._mark(table, rival), "dim")
            lines = [Text.assemble(mark, " ", line) for line in lines if line]
        self._screen.show(*lines)
        self._has_shown |= bool(lines)

    def _lines(self, message: Message) -> list[Text]:
        lines = []
        if isinstance(message, RoundStarted) and not self._mark:
            if self._has_shown:
                lines.append(Text())
            if self._shows_traffic:
                title = f"{self._dash * 2} Round {message.round} "
                lines.append(Text(title.ljust(_RULE_WIDTH, self._dash), "bold"))
        if self._shows_traffic:
            lines.append(traffic_line(message, self._game, self._screen.arrow))
        elif isinstance(message, GameEnded):
            lines.append(Text(f"The game ends: {one_line(message.reason)}"))
        if isinstance(message, Ending):
            if self._shows_traffic:
                lines.append(Text())
            lines += result_lines(message, self._game)
        return lines


_ROUTE_WIDTH = 18
_HIDDEN_CARD = Text("a hidden card", "italic")


def show_failing_round(screen: Screen, error: BaseException, game: GameConfig) -> None:
    if isinstance(error, AgentError) and error.messages:
        screen.note("The failing round:")
        for message in error.messages:
            screen.err.print(traffic_line(message, game, screen.arrow), soft_wrap=True)


def traffic_line(message: m.Message, game: GameConfig, arrow: str) -> Text:
    table = Text("Table", "dim")
    if isinstance(message, Question):
        sender, receiver = table, seat_text(message.seat)
    elif isinstance(message, Answer):
        sender, receiver = seat_text(message.seat), table
    elif isinstance(message, m.Said):
        sender = table if message.seat is None else seat_text(message.seat)
        receiver = _hearers(message.to)
    else:
        sender, receiver = table, _hearers(None)
    line = Text.assemble(sender, (f" {arrow} ", "dim"), receiver)
    line.pad_right(max(1, _ROUTE_WIDTH - len(line)))
    return Text.assemble(line, *_content(message, game))


def _hearers(seats: tuple[int, ...] | None) -> Text:
    if seats is None:
        return Text("all", "dim")
    return Text(", ").join(map(seat_text, seats)) or Text("nobody", "dim")


def _content(message: m.Message, game: GameConfig) -> list[str | Text]:
    match message:
        case m.ShoeStarted():
            return [_shoe(message)]
        case m.RoundStarted(number):
            return [f"Round {number} begins"]
        case m.CardShown(card, None):
            return ["Skipped, to keep in step: ", card_text(card)]
        case m.CardShown(card, int(seat)):
            return [seat_text(seat), " shows ", card_text(card)]
        case m.CardHidden(seat):
            return [seat_text(seat), " gets ", _HIDDEN_CARD]
        case BetRequest():
            return ["Your bet?"]
        case m.BetPlaced(seat, bet):
            return [seat_text(seat), f" bets {bet:,}"]
        case InsuranceRequest():
            return [hand_text(message.hand), ". Insurance?"]
        case m.InsuranceTaken(seat):
            return [seat_text(seat), " takes insurance"]
        case m.DealerPeeked(natural):
            return [seat_text(m.DEALER), f" peeks and has {'a' if natural else 'no'} natural"]
        case SpeechRequest():
            ending = f"? {particulars_of(message)}".rstrip()
            return ["Anything to say to ", _hearers(message.to), ending]
        case Turn() if message.is_choice:
            words = filter(None, [particulars_of(message), f"{menu_of(in_order(message.legal))}?"])
            return [hand_text(message.hand), f": {' '.join(words)}"]
        case Turn():
            choices = listed([_verb(action, game) for action in in_order(message.legal)], "or")
            return [hand_text(message.hand), f": {choices}?"]
        case Answer():
            return [_answer(message, game)]
        case m.ActionTaken(seat, Action() as action):
            return [seat_text(seat), f" {does(_verb(action, game))}"]
        case m.ActionTaken(seat, option):
            return [seat_text(seat), f" chooses {'in secret' if option is None else option}"]
        case m.CardDiscarded(seat, card):
            return [seat_text(seat), " discards ", card_text(card) if card else _HIDDEN_CARD]
        case m.Said(_, text):
            return [Text(f'says "{one_line(text)}"', "italic")]
        case m.WentBust(seat, total):
            return [seat_text(seat), Text(f" goes bust with {total}", "red")]
        case m.GameEnded(reason):
            return [f"The game ends: {one_line(reason)}"]
        case m.RoundEnded(number):
            return [f"Round {number} is settled"]
        case m.RoundAbandoned(number):
            return [f"Round {number} cannot be finished"]
    raise TypeError(f"No wording for {message!r}")


def _verb(action: Action, game: GameConfig) -> str:
    return word_for(action, game.kind.stand_word)


def _shoe(message: m.ShoeStarted) -> str:
    if message.origin == "discards":
        return f"The shoe ran dry, so its {message.size} discards are shuffled"
    state = "is stacked" if message.origin == "stacked" else f"is shuffled: {message.size} cards"
    return f"Shoe {message.shoe} {state}" + (f", {message.rules}" if message.rules else "")


def _answer(answer: Answer, game: GameConfig) -> str:
    value = answer.value
    if isinstance(value, Action):
        return _verb(value, game)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(answer, CountedBet):
        return one_line(str(value)) or "(nothing)"
    kind = "running" if isinstance(answer, RunningCountBet) else "true"
    return f"{value} ({kind} count {amount(answer.true_count, '+')})"
