"""Deals a user's `Game`, and reports each mistake in it as the game's own.

The built-in games are spared these checks, for speed.
"""

import inspect
import math
import reprlib
import traceback
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from numbers import Real
from types import FrameType, GeneratorType
from typing import Any, TypeVar

from pitboss.authorship import is_users, user_traceback
from pitboss.table.choices import is_whole
from pitboss.table.context import AT_WORK, PULSE
from pitboss.table.errors import Foul, GameError
from pitboss.table.failures import describe_failure
from pitboss.table.games.croupier import Announce, Croupier
from pitboss.table.games.facts import SourceLine, game_error
from pitboss.table.games.game import Game, GameConfig, Steps
from pitboss.table.games.own_moves import OwnCroupier, checked_seat
from pitboss.table.messages import DEALER, GameEnded, Message, RoundEnded
from pitboss.table.money import CHIPS, MAX_BET
from pitboss.table.questions import Question
from pitboss.table.scoring import MAX_DRAWS
from pitboss.table.shoe import OutOfCards
from pitboss.table.spots import HIT, STAND, Action

MOST_ASKS = 10_000  # in one round
_MOST_ABANDONED = 100  # in a row
_ASKING = ("ask", "hit_until_done", "choose", "choose_all", "say")
_FORGOT = f"forgot `yield from` before `self.{'`, `self.'.join(_ASKING)}` or a method that asks."

T = TypeVar("T")


class CheckedCroupier(OwnCroupier):
    """Buffers announcements while the game's code runs.

    Otherwise an observer's error would be raised inside `play`, and blamed on the game.
    """

    is_timed = True

    def __init__(self, config: GameConfig, announce: Announce) -> None:
        super().__init__(config, announce)
        self._pass_on = announce
        self._abandoned = self._asks = 0
        self._question: Question | None = None
        # Each call that asks, until its `yield from` starts it.
        self._unstarted: dict[object, SourceLine] = {}

    def blocked(self, where: str) -> GameError:
        deed = "blocked the event loop, past the time limit (see --timeout)."
        return game_error(self.config.kind, deed, trace=where)

    def play(self) -> Steps[RoundEnded]:
        steps, answer = self._checked_round(), None
        while True:
            held: list[Message] = []
            self.announce, at_work = held.append, AT_WORK.set(self)
            PULSE.beats += 1
            PULSE.work = self
            try:
                question = steps.send(answer)
            except StopIteration as finish:
                ending: RoundEnded = finish.value
                return ending
            finally:
                AT_WORK.reset(at_work)
                self.announce = self._pass_on
                for message in held:
                    self.announce(message)
            answer = yield question

    ending_of = Croupier.ending_of  # `play` has settled it, where mistakes are caught

    def ask(self, seat: int, to_beat: int | None) -> Steps[Action]:
        seat = self._seat_that_hits(seat, "ask")
        return self._asking(super().ask(seat, self._total(seat, to_beat)))

    def hit_until_done(self, seat: int, to_beat: int | None) -> Steps[None]:
        seat = self._seat_that_hits(seat, "hit_until_done")
        return self._asking(super().hit_until_done(seat, self._total(seat, to_beat)))

    def choose(self, *arguments: Any) -> Steps[Any]:
        return self._asking(super().choose(*arguments))

    def choose_all(self, *arguments: Any) -> Steps[dict[int, Any]]:
        return self._asking(super().choose_all(*arguments))

    def say(self, *arguments: Any) -> Steps[str]:
        return self._asking(super().say(*arguments))

    def tell(self, text: Any, to: Any) -> None:
        self._count_ask()
        super().tell(text, to)

    def announce_end(self, message: Message) -> None:
        if type(message) is not GameEnded or not isinstance(message.reason, str):
            raise Foul(f'announced {reprlib.repr(message)}. It may announce GameEnded("why").')
        self._count_ask()
        super().announce_end(message)

    def _seat_that_hits(self, seat: int, where: str) -> int:
        seat = self._seat(seat, where)
        if self.config.has_learners and seat != DEALER and self.config.kind.actions:
            self._check_listed(seat, (HIT, STAND))
        return seat

    def _checked_round(self) -> Steps[RoundEnded]:
        self._asks, dealt, frame = 0, len(self.shoe.dealt), None
        self._unstarted.clear()
        self._question = None
        try:
            result: object = super().play()
            if isinstance(result, GeneratorType):
                frame = result.gi_frame
                result = yield from _relayed(result, self._put_to_the_table)
            if self.shoe.ran_dry:  # the game caught that
                raise OutOfCards
            if self._question or self._unstarted:
                raise Foul(_FORGOT)
            if self.config.kind.whole_shoe and len(self.shoe.dealt) == dealt:
                raise Foul("dealt no card in a round, so its `whole_shoe` would never end.")
            ending = super().ending_of(self._checked_result(result))
        except (KeyboardInterrupt, GeneratorExit):
            raise
        except BaseException as error:
            self._abandoned += 1
            is_excusable = self._abandoned < _MOST_ABANDONED and not self._unstarted
            if isinstance(error, OutOfCards) and self._may_run_out and is_excusable:
                raise
            raise self._blame(error, frame) from error
        self._abandoned = 0
        return ending

    def _new_game(self) -> Game:
        game = super()._new_game()
        for name in _methods_that_ask(self.config.kind):
            setattr(game, name, partial(self._call, getattr(game, name)))
        return game

    def _call(self, method: Callable[..., Steps[T]], /, *given: Any, **named: Any) -> Steps[T]:
        return self._awaited(method(*given, **named))

    def _put_to_the_game(self, question: Question) -> Steps[object]:
        if self._question:
            raise Foul(_FORGOT)
        self._question = question
        answer = yield question
        if self._question:  # the game went on by itself, as with a `for` loop
            raise Foul(_FORGOT)
        return answer

    def _put_to_the_table(self, question: Question) -> Steps[object]:
        if question is None or question is not self._question:
            raise Foul(f"yielded {reprlib.repr(question)}. Only `yield from` asks a question.")
        self._question = None
        return (yield question)

    def _asking(self, steps: Steps[T]) -> Steps[T]:
        self._count_ask()
        return self._awaited(_relayed(steps, self._put_to_the_game))

    def _awaited(self, steps: Steps[T]) -> Steps[T]:
        def started() -> Steps[T]:
            self._unstarted.pop(steps, None)
            return (yield from steps)

        frames = (frame for frame, _ in traceback.walk_stack(inspect.currentframe()))
        self._unstarted[steps] = _line_of(next(f for f in frames if not _is_ours(f)))
        return started()

    def _total(self, seat: int, to_beat: Any) -> int | None:
        if to_beat is None and seat == DEALER and self.config.dealer_chases:
            raise Foul("asked the dealer with no `to_beat`, but this dealer chases one.")
        if to_beat is not None and not is_whole(to_beat):
            raise Foul(f"gave {reprlib.repr(to_beat)} as `to_beat`, which must be a total.")
        return None if to_beat is None else int(to_beat)

    def _count_ask(self) -> None:
        self._asks += 1
        if self._asks >= MOST_ASKS:
            raise Foul(f"asked or announced {MOST_ASKS:,} times in one round. Does its loop end?")

    def _checked_result(self, result: Any) -> object:
        if inspect.iscoroutine(result):
            result.close()
            raise Foul("has an `async def play`. Write `def play`.")
        if self.config.has_stakes and isinstance(result, Mapping):
            return {
                checked_seat(seat, self.seats, "its result"): _units(won)
                for seat, won in result.items()
            }
        is_list = isinstance(result, Iterable) and not isinstance(result, Mapping | str)
        if is_list and not self.config.has_stakes:
            return {checked_seat(seat, self.seats, "its result") for seat in result}
        wanted = "the winning seats, as in [1]"
        if self.config.has_stakes:
            wanted = "the units that each seat won, as in {1: -1}"
        elif isinstance(result, Mapping):
            wanted += ", unless the game sets `stakes = True`"
        raise Foul(f"returned {reprlib.repr(result)}. `play` must return {wanted}.")

    @property
    def _may_run_out(self) -> bool:
        """With a fresh shoe for each round, leaving the longest rounds out is a bias."""
        return self.config.kind.whole_shoe or self.shoe.stacked

    def _shortage(self) -> str:
        if self._may_run_out:
            return f"ran out of cards in {_MOST_ABANDONED} rounds in a row."
        if self.config.kind.endless:
            return f"dealt {MAX_DRAWS:,} cards in one round. Does its loop end?"
        return (
            "ran out of cards in a fresh shoe. Give it more `decks`, make it `endless`, or look "
            "with `peek` before you deal."
        )

    def _blame(self, error: BaseException, play: FrameType | None) -> GameError:
        """`play` is the frame of that method, which stays at the line where it ended."""
        kind = self.config.kind
        for forgotten in self._unstarted.values():  # whatever else went wrong follows from this
            return game_error(kind, _FORGOT, forgotten)
        if isinstance(error, OutOfCards):
            error = Foul(self._shortage()).with_traceback(error.__traceback__)
        frames = traceback.extract_tb(error.__traceback__)
        places = [
            (frame.filename, frame.lineno or 0) for frame in frames if is_users(frame.filename)
        ]
        place = places[-1] if places else _line_of(play) if play else None
        trace = "" if isinstance(error, Foul) else user_traceback(error)
        return game_error(kind, describe_failure(error), place, trace)


def _relayed(steps: Steps[T], put: Callable[[Question], Steps[object]]) -> Steps[T]:
    """`yield from steps`, with each question going through `put`."""
    answer = None
    while True:
        try:
            question = steps.send(answer)
        except StopIteration as finish:
            result: T = finish.value
            return result
        answer = yield from put(question)


def _methods_that_ask(kind: type[Game]) -> list[str]:
    """Its generators, other than `play`, that name a way to ask or another such generator."""
    generators = dict(inspect.getmembers(kind, inspect.isgeneratorfunction))
    generators.pop("play", None)
    asking = set(_ASKING)
    for _ in generators:
        asking |= {n for n, it in generators.items() if asking & {*it.__code__.co_names}}
    return sorted(asking & generators.keys())


def _units(won: Any) -> float:
    is_number = isinstance(won, Real) and not isinstance(won, bool)
    is_in_range = is_number and abs(won) <= MAX_BET
    if not is_in_range or not math.isclose(won * CHIPS, round(won * CHIPS), abs_tol=1e-9):
        allowed = f"a multiple of 1/{CHIPS}, from -{MAX_BET:,} to {MAX_BET:,}"
        raise Foul(f"returned {reprlib.repr(won)} as the units won, which must be {allowed}.")
    return float(won)


def _is_ours(frame: FrameType) -> bool:
    return frame.f_globals.get("__name__") in (__name__, Game.__module__)


def _line_of(frame: FrameType) -> SourceLine:
    return frame.f_code.co_filename, frame.f_lineno or frame.f_code.co_firstlineno
