"""The risk of ruin on one trip: to within a fifth or 1 point, whichever is more, or not at all."""

import math

from pitboss.agents.counting.playbook import Playbook
from pitboss.runner.checks import install_hint
from pitboss.runner.counting import risk
from pitboss.runner.counting.reports import Bets
from pitboss.runner.counting.trials import Trials
from pitboss.runner.output.results import Estimate
from pitboss.runner.simulation.compiled.limits import can_compile
from pitboss.table.context import leave_note

# A trip is long once its standard deviation is this many top bets. Only then is the bankroll's
# path smooth enough for the formula, and a shorter trip is cheap enough to play out.
LONG_TRIP = 10
_POINT, _FIFTH = 0.01, 0.2
# Three standard errors must fit within what is allowed, and an interval's margin is two.
_SHARE_FOR_THE_MARGIN = 2 / 3


def trip_risk(result: Bets, book: Playbook, trials: Trials) -> Estimate | None:
    """None if it was not asked for, or with a note if it cannot be given that closely."""
    if not (result.unit and result.bankroll and result.hours):
        return None
    if not result.sd:
        return Estimate(0.0)
    bankroll, rounds = result.bankroll / result.unit, max(1, round(result.hours * result.per_hour))
    if is_long_trip(result, rounds):
        found = risk.trip_ruin(result.ev, result.sd, bankroll, rounds)
        cause = "the win is not yet known closely enough. Give more --rounds."
    elif can_compile():
        found = trials.ruined_trips(book, bankroll, rounds)
        cause = "its top bet is so rare that too few trips could be played."
    else:
        found = Estimate()
        cause = f"so short a trip must be played out, which needs numba. {install_hint('fast')}"
    if not _is_sharp(found):
        leave_note(f"No risk is given for the trip, because {cause}")
        return None
    return found


def is_long_trip(result: Bets, rounds: float) -> bool:
    top_bet = result.hands * max(at.bet for at in result.counts)
    return result.sd * math.sqrt(rounds) >= LONG_TRIP * top_bet


def _is_sharp(found: Estimate) -> bool:
    if found.value is None or found.low is None or found.high is None:
        return False
    return all(
        abs(found.value - end) <= _SHARE_FOR_THE_MARGIN * max(_POINT, _FIFTH * end)
        for end in (found.low, found.high)
    )
