"""Reads a saved game by playing it again.

The real game is dealt the file's cards and given the file's answers. Whatever it then says must be
the file's next line, so no rule is written twice and no contradiction gets past.
"""

import json
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pitboss.runner.grading.saved_lines import CutShort, Line, SavedLines
from pitboss.table.cards import BY_CODE, DECK, Card
from pitboss.table.errors import Foul, InputError
from pitboss.table.games import GAMES, new_croupier
from pitboss.table.games.casino import Casino
from pitboss.table.games.duel import Duel
from pitboss.table.games.game import GameConfig
from pitboss.table.games.showdown import Showdown
from pitboss.table.hands import BLACKJACK
from pitboss.table.messages import DEALER, Message
from pitboss.table.money import Limits
from pitboss.table.questions import Answer, Question, is_bet
from pitboss.table.records import Record, message_record
from pitboss.table.rules import Rules
from pitboss.table.shoe import OutOfCards, Shoe

# Fields that the cards and the answers do not settle.
_UNCHECKED = ("number", "least", "most", "true_count")
_FOR_EACH_SEAT = ("bet_request", "card_shown")
_SAME_THROUGHOUT = ("game", "seed", "table", "agents", "dealer", "rules")


@dataclass(frozen=True)
class Header:
    """What the first lines say of the game. An old file names no seed, agents or dealer."""

    game: GameConfig
    seed: int | None
    agents: list[str] | None
    dealer: str | None
    limits: Limits  # as its first request for a bet gives them


def read_header(lines: SavedLines) -> Header:
    try:
        number, first = lines.peek()
    except CutShort:
        raise InputError(f"{lines.path} holds no game: it has no whole line.") from None
    if first["type"] != "shoe_started":
        cause = f"a game starts with shoe_started, not {first['type']}."
        raise lines.refuse(number, f"{cause} One saved with --log results has no decisions in it.")
    for name, kind in (("game", str), ("seed", int), ("agents", list), ("dealer", str)):
        if not isinstance(first.get(name), kind | None):
            raise lines.refuse(number, f'"{name}" cannot be {_shown(first[name])}.')
    unnamed = Casino if first.get("rules") else Duel if first.get("size") != len(DECK) else Showdown
    game = GAMES.get(first["game"]) if first.get("game") else unnamed
    if game is None:
        cause = f"this is a game of {first['game']}. Only showdown, duel and casino are graded."
        raise lines.refuse(number, cause)
    try:
        rules = Rules(first.get("rules"))
    except InputError as error:
        raise lines.refuse(number, str(error)) from None
    dealt = [line.record for line in lines.rest_of_round() if line.record["type"] in _FOR_EACH_SEAT]
    seats = {record["seat"] for record in dealt if type(record.get("seat")) is int} - {DEALER}
    agents, counts = first.get("agents"), game.player_counts
    players = min(max(len(seats), len(agents or ()), counts[0]), counts[-1])
    if agents is not None and len(agents) != players:
        raise lines.refuse(number, f"it names {len(agents)} agents for {players} seats.")
    names = agents and list(map(str, agents))
    return Header(
        GameConfig(game, players, rules),
        first.get("seed"),
        names,
        first.get("dealer"),
        _limits(dealt),
    )


def _limits(records: list[Record]) -> Limits:
    for record in records:
        ends = record.get("least"), record.get("most")
        if all(map(is_bet, ends)):
            return Limits(record["least"], record["most"])
    return Limits()


class SavedGame:
    """`observe` gets each message once it is checked, with the number of its line."""

    def __init__(
        self, lines: SavedLines, game: GameConfig, observe: Callable[[Message, int], None]
    ) -> None:
        self._lines, self._observe = lines, observe
        self._croupier = new_croupier(game, self._announce)
        self._first = lines.peek().record
        self._shoe = 0

    def play(self) -> bool:
        """Returns whether the file ends where a round does."""
        with suppress(CutShort):
            while any(self._lines.rest_of_round()):
                if self._lines.peek().record["type"] == "shoe_started":
                    self._start_shoe(self._lines.peek())
                self._play_round()
            return not self._lines.is_torn
        return False

    def _start_shoe(self, line: Line) -> None:
        number = line.record.get("shoe")
        if type(number) is not int:
            raise self._lines.refuse(line.number, f'"shoe" cannot be {_shown(number)}.')
        changed = [key for key in _SAME_THROUGHOUT if line.record.get(key) != self._first.get(key)]
        if changed or number <= self._shoe:
            cause = f'"{changed[0]}" changes' if changed else f"shoe {number} comes again"
            raise self._lines.refuse(line.number, f"{cause}. A file must hold one game.")
        self._shoe, is_stacked = number, line.record.get("origin") == "stacked"
        self._croupier.start_shoe(
            _SavedShoe(self._lines, number, self._croupier.config.decks, is_stacked)
        )

    def _play_round(self) -> None:
        play = self._croupier.start_round()
        while play.question:
            play.answer(self._ask(play.question))
        self._announce(play.ending)

    def _ask(self, question: Question) -> Any:
        asked = self._lines.peek().record.get("number")
        self._announce(question)
        number, record = self._lines.peek()
        try:
            is_answer = record["type"] == "answer"
            value = (
                self._croupier.config.accept(question, record.get("value")) if is_answer else None
            )
        except Foul as foul:
            raise self._lines.refuse(number, f"seat {question.seat} {foul}") from None
        if is_answer and record.get("number") != asked:
            raise self._lines.refuse(number, f"this is not the answer to question {asked}.")
        self._announce(Answer(question.seat, question.number, value))
        return value

    def _announce(self, message: Message) -> None:
        line = self._lines.take()
        for name, due in message_record(message).items():
            is_new = name == "rivals" and name not in line.record  # which older files lack
            if name not in _UNCHECKED and not is_new and line.record.get(name, ...) != due:
                raise _contradiction(self._lines, line, name, due)
        self._observe(message, line.number)


class _SavedShoe(Shoe):
    """Deals whichever card the file shows next, if the shoe still has one like it."""

    def __init__(self, lines: SavedLines, number: int, decks: int, is_stacked: bool) -> None:
        super().__init__(number, iter(()), len(DECK) * decks, 0, is_stacked)
        self._lines = lines
        self._left = Counter(DECK * decks)
        self._upcard = 0

    def draw(self) -> Card:
        line = self._lines.peek()
        kind = line.record["type"]
        if not self._left.total() or (self.stacked and kind == "round_abandoned"):
            raise OutOfCards
        if kind not in ("card_shown", "card_hidden"):
            raise _contradiction(self._lines, line, "type", "card_shown")
        card = self._card_on(line) if kind == "card_shown" else self._hole_card()
        if kind == "card_shown" and line.record.get("seat") == DEALER:
            self._upcard = card.value  # as far as the hole card, which comes next, is concerned
        self._left[card] -= 1
        self.dealt.append(card)
        return card

    def reshuffle_discards(self) -> int:
        count = super().reshuffle_discards()
        self._left = Counter(self.dealt[:count])
        return count

    def _card_on(self, line: Line) -> Card:
        code = line.record.get("card")
        card = BY_CODE.get(code) if isinstance(code, str) else None
        if card is None:
            raise self._lines.refuse(line.number, f"{_shown(code)} is not a card.")
        if self._left[card] < 1:
            raise self._lines.refuse(line.number, f"the shoe has no {code} left to deal.")
        return card

    def _hole_card(self) -> Card:
        ahead = list(self._lines.rest_of_round())
        for line in ahead:
            if line.record["type"] == "card_shown" and line.record.get("seat") == DEALER:
                return self._card_on(line)
        # It is never shown, so any card will do that fits the peek and is not dealt later.
        later = Counter(BY_CODE.get(str(line.record.get("card"))) for line in ahead)
        natural = any(line.record.get("natural") is True for line in ahead)
        return max(
            +self._left,
            key=lambda card: (
                self._left[card] > later[card],
                (card.value + self._upcard == BLACKJACK) == natural,
            ),
        )


def _contradiction(lines: SavedLines, line: Line, name: str, due: object) -> InputError:
    if name == "type":
        cause = f"the game calls for {due} here, not {line.record['type']}. Is a line missing?"
    elif name not in line.record:
        cause = f'this {line.record["type"]} has no "{name}".'
    else:
        name, found, due = _difference(name, line.record[name], due)
        cause = f'"{name}" is {_shown(found)}, but the rest of the game makes it {_shown(due)}.'
    return lines.refuse(line.number, cause)


def _difference(name: str, found: Any, due: Any) -> tuple[str, object, object]:
    """The innermost field in which the two differ."""
    if isinstance(due, dict) and isinstance(found, dict) and due.keys() == found.keys():
        key = next(key for key in due if due[key] != found[key])
        return _difference(key, found[key], due[key])
    if name == "seats" and isinstance(found, list) and len(found) == len(due):
        return _difference(name, *next((a, b) for a, b in zip(found, due, strict=True) if a != b))
    return name, found, due


def _shown(value: object) -> str:
    text = json.dumps(value)
    return text if len(text) <= 60 else f"{text[:57]}..."
