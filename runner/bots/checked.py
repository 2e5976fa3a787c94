"""Asks a strategy about spots away from any table, as odds, charts and the compiled engine do."""

import random
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from pitboss.authorship import is_built_in, user_traceback
from pitboss.runner.bots.chance import chance_states
from pitboss.runner.bots.factory import AgentFactory
from pitboss.runner.judges import judge_of
from pitboss.runner.watchdog.stalls import watched
from pitboss.table.context import AT_WORK, DEFAULT_TIMEOUT, PULSE
from pitboss.table.errors import FailureKind, InputError
from pitboss.table.failures import AgentError, describe_failure, kind_of, seat_name
from pitboss.table.games.game import GameConfig
from pitboss.table.messages import DEALER
from pitboss.table.spots import Action, legal_action

if TYPE_CHECKING:
    from pitboss.runner.judges.judge import Judge

_Question = tuple[Any, ...]  # a spot, and perhaps its rivals


class CheckedStrategy:
    """A strategy whose answers are checked and remembered, and whose faults are `AgentError`s."""

    is_timed = True
    _latest: _Question

    def __init__(self, factory: AgentFactory, seat: int) -> None:
        if factory.strategy is None:
            raise InputError(
                f"{factory.name} is an Agent, which may keep state, so it can only be played. "
                "This needs a strategy: a function of a Spot, a chart, stand-on:N or basic."
            )
        self.name = factory.name
        self.strategy = factory.strategy
        self.sees_rivals = factory.sees_rivals
        self._globals = getattr(factory.strategy, "__globals__", {})
        self._is_trusted = is_built_in(factory.strategy)
        self._seat = seat
        self._name = seat_name(seat, factory.name)
        self._answers: dict[_Question, Action] = {}

    def __call__(self, *question: Any) -> Action:
        answer = self._answers.get(question)
        if answer is None:
            # With rivals there are so many questions that asking them all again shows any chance.
            is_watched = not self._is_trusted and not self.sees_rivals
            ask = self._ask_without_chance if is_watched else self._ask
            answer = self._answers[question] = ask(question)
        return answer

    def _ask_without_chance(self, question: _Question) -> Action:
        """Two answers can agree by luck, but a generator's state tells for certain."""
        for _ in range(3):  # since another thread may have moved it
            before = chance_states(self._globals)
            answer = self._ask(question)
            after = chance_states(self._globals)
            if not (drawn := [name for name in before if before[name] != after.get(name)]):
                return answer
        raise InputError(
            f"{self._name} is not pure: on {question[0]} it drew on the global `{drawn[0]}`. "
            "It can only be played, with --engine agents."
        )

    def _ask(self, question: _Question) -> Action:
        self._latest, spot = question, question[0]
        PULSE.beats += 1
        PULSE.work = self
        at_work = AT_WORK.set(self)
        try:
            action: Action = legal_action(self.strategy(*question), spot.legal, spot)
            return action
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            raise self._fault(
                kind_of(error), describe_failure(error), user_traceback(error)
            ) from error
        finally:
            AT_WORK.reset(at_work)

    @contextmanager
    def checked(self) -> Iterator[None]:
        """Time each answer as a table would, and afterwards see that none of them changes."""
        with watched(DEFAULT_TIMEOUT):
            yield
            if not self._is_trusted:
                self._refuse_if_impure()

    def blocked(self, where: str) -> AgentError:
        return self._fault("timeout", f"gave no answer for {DEFAULT_TIMEOUT:g} s.", where)

    def _refuse_if_impure(self) -> None:
        answers = list(self._answers.items())
        random.Random(0).shuffle(answers)  # a mere reversal could fall in step with a cycle
        for question, answer in answers:
            with suppress(AgentError):
                if self._ask(question) is answer:
                    continue
            raise InputError(
                f"{self._name} is not pure: it answered {question[0]} in two ways. "
                "It can only be played, with --engine agents."
            )

    def _fault(self, kind: FailureKind, deed: str, trace: str) -> AgentError:
        spot, exactly = self._latest[0], ", ".join(map(repr, self._latest))
        lines = (f"{self._name} {deed}", trace, f"It was asked about {spot}: {exactly}")
        return AgentError("\n".join(filter(None, lines)), self._seat, kind=kind)


@contextmanager
def judging(game: GameConfig, dealer: AgentFactory | None, purpose: str) -> Iterator["Judge"]:
    """The game's judge. Whatever it asks of a user's dealer within the block is checked."""
    kind = judge_of(game, purpose)
    if dealer is None or is_built_in(dealer.strategy):
        yield kind(game, dealer and dealer.strategy)
        return
    checked = CheckedStrategy(dealer, DEALER)
    with checked.checked():
        yield kind(game, checked)
