"""Seats, cards and hands as coloured text. `Text` keeps a bot named [red] from being markup."""

from fractions import Fraction

from rich.text import Text

from pitboss.table.cards import Card
from pitboss.table.hands import Hand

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
    return Text(f"Player {seat}" if seat else "Dealer", seat_style(seat))


def card_text(card: Card) -> Text:
    return Text(str(card), _SUIT_STYLES[card.suit])


def hand_text(hand: Hand) -> Text:
    cards = Text(", ").join(map(card_text, hand.cards))
    return Text.assemble(cards, " = ", (str(hand.total), "bold"))


def does(verb: str) -> str:
    return verb + ("es" if verb.endswith(("s", "sh", "ch", "x")) else "s")


def amount(units: Fraction | float, sign: str = "") -> str:
    return f"{float(units):{sign if units else ''},.2f}".rstrip("0").removesuffix(".")
