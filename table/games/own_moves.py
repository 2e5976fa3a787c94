"""What a user's game may do beyond hit and stand: choices, talk, discards and chance.

Nothing private may reach another seat, so each move announces only what its `secret`, its `to` or
its card's face allows. The arguments are checked here, and a `Foul` is the game's mistake.
"""

import random
import reprlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from copy import copy
from dataclasses import replace
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple

from pitboss.table.cards import Card
from pitboss.table.choices import (
    Info,
    Option,
    is_whole,
    key_of,
    read_flag,
    read_info,
    read_options,
    read_text,
)
from pitboss.table.errors import Foul
from pitboss.table.games.croupier import Announce, action_taken
from pitboss.table.games.dealing import GameCroupier
from pitboss.table.games.game import GameConfig, Steps
from pitboss.table.messages import DEALER, ActionTaken, CardDiscarded, Said
from pitboss.table.questions import SpeechRequest, Turn
from pitboss.table.spots import HIT, STAND, Action


class _Offer(NamedTuple):
    options: dict[Option, Any]  # as a bot gets each, and as the game wrote it
    info: Info


class OwnCroupier(GameCroupier):
    def __init__(self, config: GameConfig, announce: Announce) -> None:
        super().__init__(config, announce)
        self._scoring = config.scoring
        # Each seat counts its own questions, since a gap in the numbers would tell of another's.
        self._numbers: dict[int, count[int]] = defaultdict(lambda: count(1))

    def play(self) -> Steps[Any]:
        self.asked_together = ()
        if "rng" in vars(self):  # most games never make one, and seeding is slow
            self.rng.seed(self._seed_of_round())
        return super().play()

    @cached_property
    def rng(self) -> random.Random:
        return random.Random(self._seed_of_round())

    def deal(self, seat: int, face_down: bool = False) -> None:
        seat = self._seat(seat, "deal")
        before = self.hands[seat]
        super().deal(seat, face_down)
        self._busts_to_tell.add(seat)  # since a card of its own value may also end a bust
        if face_down:  # it gets an object of its own, by which `discard` tells it from a twin
            card = self._face_down[seat][-1] = copy(self._face_down[seat][-1])
            self.hands[seat] = before.with_card(card, self._aces_drop)

    def reveal(self, seat: int) -> None:
        super().reveal(self._seat(seat, "reveal"))

    def discard(self, seat: int, card: Card) -> None:
        seat = self._seat(seat, "discard")
        held = list(self.hands[seat].cards)
        if not isinstance(card, Card) or card not in held:
            shown = reprlib.repr(card)
            raise Foul(f"discarded {shown}, which is no Card in the hand of seat {seat}.")
        self._tell_busts()
        card = held.pop(next((n for n, it in enumerate(held) if it is card), held.index(card)))
        hidden = {id(it) for it in self._face_down.pop(seat, ())}
        faces = [it for it in held if id(it) not in hidden]
        self.hands[seat] = self._scoring.hand(held)
        self._faces.pop(seat, None)
        if len(faces) < len(held):
            self._face_down[seat] = [it for it in held if id(it) in hidden]
            self._faces[seat] = self._scoring.hand(faces)
        if seat == DEALER and self.upcard not in faces:
            self.upcard = faces[0] if faces else None
        self._busts_to_tell.add(seat)
        self.announce(CardDiscarded(seat, None if id(card) in hidden else card))

    def ask(self, seat: int, to_beat: int | None) -> Steps[Action]:
        return self._hit_or_stand(seat, to_beat)

    def hit_until_done(self, seat: int, to_beat: int | None) -> Steps[None]:
        while (yield from self._hit_or_stand(seat, to_beat)) is HIT:
            self.deal(seat)

    def choose(self, seat: int, options: Any, question: Any, info: Any, secret: Any) -> Steps[Any]:
        seat = self._seat(seat, "choose")
        offers = {seat: self._offer(seat, options, info)}
        steps = self._choices(offers, read_text(question, "question"), read_flag(secret, "secret"))
        return _answer_of(seat, steps)

    def choose_all(
        self, options: Any, question: Any, info: Any, secret: Any
    ) -> Steps[dict[int, Any]]:
        if not isinstance(options, Mapping):
            raise Foul(
                f"gave {reprlib.repr(options)} to choose_all, which takes {{seat: options}}."
            )
        seats = sorted(self._seat(seat, "choose_all") for seat in options)
        infos = {} if info is None else info
        if not isinstance(infos, Mapping) or not set(infos) <= set(seats):
            allowed = "{seat: mapping}, for seats that are asked"
            raise Foul(
                f"gave {reprlib.repr(info)} as the `info` of choose_all, which is {allowed}."
            )
        offers = {seat: self._offer(seat, options[seat], infos.get(seat)) for seat in seats}
        return self._choices(offers, read_text(question, "question"), read_flag(secret, "secret"))

    def say(self, seat: int, to: Any, question: Any, info: Any) -> Steps[str]:
        facts = self._hearers(to, "say"), read_text(question, "question"), read_info(info)
        return self._speech(self._seat(seat, "say"), *facts)

    def tell(self, text: Any, to: Any) -> None:
        self._pass_on_talk(Said(None, read_text(text, "text"), self._hearers(to, "tell")))

    def _hit_or_stand(self, seat: int, to_beat: int | None) -> Steps[Action]:
        if self.hands[seat].total < self._target:
            return (yield from super().ask(seat, to_beat))
        if not self._is_plainly_done(seat):
            # Silence would give its hand away, so everything goes as if it had been asked.
            self._turn(seat, to_beat)
            self.announce(action_taken(seat, STAND))
        return STAND

    def _is_plainly_done(self, seat: int) -> bool:
        """Whether all can see that the hand is at its target, whatever lies face down in it."""
        if seat not in self._face_down:
            return True
        least_of = self._scoring.least_value_of
        hidden = len(self._face_down[seat]) * min(0, *map(least_of, self._scoring.deck))
        return sum(map(least_of, self._faces[seat].cards)) + hidden >= self._target

    def _choices(
        self, offers: dict[int, _Offer], question: str, secret: bool
    ) -> Steps[dict[int, Any]]:
        turns = [
            replace(self._turn(seat, None), legal=tuple(options), question=question, info=info)
            for seat, (options, info) in offers.items()
        ]
        self.asked_together = turns if len(turns) > 1 else ()
        answers = {}
        for turn in turns:
            answers[turn.seat] = yield turn
        self.asked_together = ()
        for seat, answer in answers.items():
            self.announce(ActionTaken(seat, None if secret else answer))
            if answer == HIT and not secret:
                self._hitters.add(seat)
        return {seat: offers[seat].options[answer] for seat, answer in answers.items()}

    def _speech(
        self, seat: int, to: tuple[int, ...] | None, question: str, info: Info
    ) -> Steps[str]:
        number = next(self._numbers[seat])
        text: str = yield SpeechRequest(
            self.hands[seat], to, question, info, seat=seat, number=number
        )
        self._pass_on_talk(Said(seat, text, to))
        return text

    def _pass_on_talk(self, said: Said) -> None:
        if said.text:
            self.announce(said)

    def _turn(self, seat: int, to_beat: int | None) -> Turn:
        self.question_numbers = self._numbers[seat]
        return super()._turn(seat, to_beat)

    def _offer(self, seat: int, options: Any, info: Any) -> _Offer:
        offer = _Offer(read_options(options), read_info(info))
        self._check_listed(seat, offer.options)
        return offer

    def _check_listed(self, seat: int, options: Collection[Option]) -> None:
        """An environment can number only the options that are among the game's `actions`."""
        actions = self.config.kind.actions
        if actions is None and self.config.has_learners and seat != DEALER:
            raise Foul("offered a choice, so it must list every option in `actions` for aec_env.")
        listed = {key_of(action) for action in actions or options}
        if missing := [option for option in options if key_of(option) not in listed]:
            raise Foul(f"offered {str(missing[0])!r}, which is not among its `actions`.")

    def _hearers(self, to: Any, where: str) -> tuple[int, ...] | None:
        if to is None:
            return None
        if not isinstance(to, Iterable) or isinstance(to, str | Mapping):
            raise Foul(f"gave {reprlib.repr(to)} as `to`, which must list seats, as in [2].")
        return tuple(dict.fromkeys(self._seat(seat, where) for seat in to))

    def _seat(self, seat: Any, where: str) -> int:
        return checked_seat(seat, self.hands, where)

    def _seed_of_round(self) -> str:
        return f"{self.shoe.key}/{self.round}"


def checked_seat(seat: Any, seats: Collection[int], where: str) -> int:
    if not is_whole(seat) or seat not in seats:
        there = ", ".join("DEALER" if it == DEALER else str(it) for it in seats)
        raise Foul(f"named the seat {reprlib.repr(seat)} in {where}. The seats are {there}.")
    return int(seat)


def _answer_of(seat: int, steps: Steps[dict[int, Any]]) -> Steps[Any]:
    return (yield from steps)[seat]
