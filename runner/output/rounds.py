"""Seats, cards and results as coloured text. `Text` keeps a bot named [red] from being markup."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from fractions import Fraction

from rich.text import Text

from pitboss.runner.output.results import listed
from pitboss.table.cards import Card
from pitboss.table.games.game import GameConfig
from pitboss.table.hands import Hand
from pitboss.table.messages import (
    DEALER,
    CasinoResult,
    Ending,
    RoundAbandoned,
    RoundEnded,
    SeatResult,
    seat_title,
)

_SUIT_STYLES = {"Hearts": "red", "Diamonds": "yellow", "Spades": "bright_blue", "Clubs": "green"}
_SEAT_STYLES = (
    "bold",
    "bold cyan",
    "bold magenta",
    "bold dark_orange",
    "bold spring_green3",
    "bold medium_purple1",
    "bold hot_pink",
    "bold gold3",
)
OUTCOME_STYLES = {"win": "bold green", "push": "bold yellow", "loss": "bold red"}


def seat_style(seat: int) -> str:
    return _SEAT_STYLES[seat]


def seat_text(seat: int) -> Text:
    return Text(seat_title(seat), seat_style(seat))


def card_text(card: Card) -> Text:
    return Text(str(card), _SUIT_STYLES[card.suit])


def hand_text(hand: Hand) -> Text:
    if not hand.cards:
        return Text("no cards", "dim")
    cards = Text(", ").join(map(card_text, hand.cards))
    return Text.assemble(cards, " = ", (str(hand.total), "bold"))


def does(verb: str) -> str:
    return verb + ("es" if verb.endswith(("s", "sh", "ch", "x")) else "s")


def amount(units: Fraction | float, sign: str = "") -> str:
    return f"{float(units):{sign if units else ''},.2f}".rstrip("0").removesuffix(".")


def measure(size: Fraction | float, unit: str) -> str:
    """Such as "1 hour" or "1.5 hours"."""
    number = amount(size)
    return f"{number} {unit}{'' if number == '1' else 's'}"


_DUEL_RESULTS = {"win": "Player wins!", "loss": "Dealer wins!", "push": "Push"}


def result_lines(ending: Ending, game: GameConfig) -> list[Text]:
    if isinstance(ending, RoundAbandoned):
        close = " There is no winner." if game.scored_by == "shared wins" else ""
        text = f"Round {ending.round} is abandoned: the shoe ran out of cards.{close}"
        return [Text(text, "bold yellow")]
    if game.scored_by == "shared wins":
        return _winners(ending)
    if ending.dealer is None:
        return [*_players_hands(ending), *map(_units_won, ending.seats)]
    if game.scored_by == "success rate":
        (player,) = ending.seats
        result = Text(f"Result: {_DUEL_RESULTS[player.outcome]}", OUTCOME_STYLES[player.outcome])
        hands = (("Player", 1, player.hands[0]), ("Dealer", DEALER, ending.dealer))
        return [*(_hand_line(*hand) for hand in hands), result]
    dealer = _marked(_hand_line("Dealer", DEALER, ending.dealer), ending.dealer)
    return [*_players_hands(ending), dealer, *map(_units_won, ending.seats)]


def _hand_line(name: str, seat: int, hand: Hand, number: str = "") -> Text:
    return Text.assemble((f"{name} hand{number}:", seat_style(seat)), " ", hand_text(hand))


def _marked(line: Text, hand: Hand) -> Text:
    return line.append(" (bust)", "red") if hand.bust else line


def _players_hands(ended: RoundEnded) -> list[Text]:
    return [
        _marked(
            _hand_line(
                f"Player {result.seat}", result.seat, hand, (f" {n}" if result.hands[1:] else "")
            ),
            hand,
        )
        for result in ended.seats
        for n, hand in enumerate(result.hands, start=1)
        if hand.cards
    ]


def _winners(ended: RoundEnded) -> list[Text]:
    winners = [result for result in ended.seats if result.outcome != "loss"]
    if not winners:
        why = ": everyone went bust" if all(result.hands[0].bust for result in ended.seats) else ""
        return [*_players_hands(ended), Text(f"No winner{why}.", "bold red")]
    names = listed([f"Player {result.seat}" for result in winners], "and")
    title = "Joint winners" if winners[1:] else "Winner"
    total, *others = {result.hands[0].total for result in winners}
    has_one_total = not others and winners[0].hands[0].cards
    verdict = Text(f"{title}: {names}" + (f" with {total}" if has_one_total else ""), "bold green")
    return [*_players_hands(ended), verdict]


def _units_won(result: SeatResult) -> Text:
    units = amount(abs(result.net))
    deed = {"win": f"wins {units}", "loss": f"loses {units}", "push": "pushes"}[result.outcome]
    if isinstance(result, CasinoResult):
        deed += f" on a bet of {result.bet:,}" + (", insured" if result.insured else "")
    return Text(f"Result: Player {result.seat} {deed}", OUTCOME_STYLES[result.outcome])


def duel_summary(rounds: int, winning_totals: Mapping[int, int], seconds: float) -> list[Text]:
    success = f"{sum(winning_totals.values()) / rounds:.1%}" if rounds else "n/a"
    lines = [
        f"Number of games: {rounds}",
        f"Player Success: {success}",
        "Player Winning Hand => # of times achieved",
        *(f"{total} => {wins}" for total, wins in sorted(winning_totals.items(), reverse=True)),
    ]
    return [*(Text(line, "bold") for line in lines), elapsed(seconds)]


def elapsed(seconds: float) -> Text:
    return Text(f"Elapsed time: {seconds:.3f} s")


class Summary:
    def __init__(self) -> None:
        self._rounds = 0
        self._winning_totals: Counter[int] = Counter()
        self._nets: dict[int, Fraction] = defaultdict(Fraction)

    def add(self, ended: RoundEnded) -> None:
        self._rounds += 1
        self._winning_totals.update(ended.seats[0].winning_totals)
        for result in ended.seats:
            self._nets[result.seat] += result.net

    def lines(self, game: GameConfig, seconds: float) -> list[Text]:
        if game.scored_by == "shared wins":  # whose last line names the winner
            return []
        if game.scored_by == "success rate":
            return [Text(), *duel_summary(self._rounds, self._winning_totals, seconds)]
        nets = [
            Text.assemble(seat_text(seat), f" net, in units: {amount(net, '+')}")
            for seat, net in self._nets.items()
        ]
        return [Text(), Text(f"Number of rounds: {self._rounds}", "bold"), *nets, elapsed(seconds)]
