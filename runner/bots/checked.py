"""Asks a strategy about spots away from any table, as odds, charts and the compiled engine do."""

import random
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from pitboss.authorship import is_built_in, user_traceback
from pitboss.runner.bots.factory import AgentFactory
from pitboss.runner.bots.sharing import CHANCE_ADVICE, chance_states, drawn_on
from pitboss.runner.hooks import GiveUp
from pitboss.runner.watchdog.stalls import watched
from pitboss.table.context import AT_WORK, DEFAULT_TIMEOUT
from pitboss.table.errors import InputError
from pitboss.table.failures import AgentError, describe_failure, seat_name
from pitboss.table.spots import Action, Spot, legal_action


class CheckedStrategy:
    """A strategy whose answers are checked and remembered, and whose faults are `AgentError`s."""

    is_timed = True
    _asking: Spot

    def __init__(self, factory: AgentFactory, seat: int) -> None:
        if factory.strategy is None:
            raise InputError(
                f"{factory.name} is an Agent, which may keep state, so it can only be played. "
                "This needs a strategy: a function of a Spot, a chart, stand-on:N or basic."
            )
        self._code = [*filter(None, [factory.users_code])]
        self._strategy = factory.strategy
        self._is_trusted = is_built_in(factory.strategy)
        self._seat = seat
        self._name = seat_name(seat, factory.name)
        self._answers: dict[Spot, Action] = {}

    def __call__(self, spot: Spot) -> Action:
        answer = self._answers.get(spot)
        if answer is None:
            ask = self._ask if self._is_trusted else self._ask_without_chance
            answer = self._answers[spot] = ask(spot)
        return answer

    def _ask_without_chance(self, spot: Spot) -> Action:
        """Two answers can agree by luck, but a generator's state tells for certain."""
        for _ in range(3):  # since another thread may have moved it
            before = chance_states(self._code)
            answer = self._ask(spot)
            if not (drawn := drawn_on(before, chance_states(self._code))):
                return answer
        raise InputError(
            f"{self._name} is not pure: on {spot} it drew on the global `{drawn[0]}`. "
            f"It can only be played, with --engine agents. {CHANCE_ADVICE}"
        )

    def _ask(self, spot: Spot) -> Action:
        self._asking = spot
        at_work = AT_WORK.set(self)
        try:
            return legal_action(self._strategy(spot), spot.legal, spot)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            raise self._fault(describe_failure(error), user_traceback(error)) from error
        finally:
            AT_WORK.reset(at_work)

    @contextmanager
    def checked(self, give_up: GiveUp | None) -> Iterator[None]:
        """Time each answer as a table would, and afterwards see that none of them changes."""
        with watched(DEFAULT_TIMEOUT, give_up):
            yield
            if not self._is_trusted:
                self._refuse_if_impure()

    @property
    def progress(self) -> Spot:
        return self._asking

    def blocked(self, where: str) -> AgentError:
        return self._fault(f"gave no answer for {DEFAULT_TIMEOUT:g} s.", where)

    def _refuse_if_impure(self) -> None:
        answers = list(self._answers.items())
        random.Random(0).shuffle(answers)  # a mere reversal could fall in step with a cycle
        for spot, answer in answers:
            with suppress(AgentError):
                if self._ask(spot) is answer:
                    continue
            raise InputError(
                f"{self._name} is not pure: it answered {spot} in two ways. "
                "It can only be played, with --engine agents."
            )

    def _fault(self, deed: str, trace: str) -> AgentError:
        spot = self._asking
        lines = (f"{self._name} {deed}", trace, f"It was asked about {spot}: {spot!r}")
        return AgentError("\n".join(filter(None, lines)), self._seat)
