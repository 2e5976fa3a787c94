"""Checks the counts, their indices and their bets by long simulation, and times the commands."""

import math
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.measure import Figure, cost
from pitboss import Bets, Count, bets, compare, indices, simulate
from pitboss.agents.counting.systems import SYSTEMS
from pitboss.runner.counting.risk import trip_ruin
from pitboss.runner.counting.trips import LONG_TRIP

GAME = "6D H17 DAS LS"
SHARP = {"engine": "compiled", "remove_luck": True, "seed": 1}
MARGINS = 1.7  # of the 95% interval, so an honest figure fails about once in a thousand
Check = tuple[str, bool]


def built_ins_win(rounds: float) -> Iterator[Check]:
    for name in SYSTEMS:
        ev = simulate("casino", agents=[name], rounds=rounds, **SHARP).seats[0].adjusted_ev
        yield f"{name} wins {ev.value:+.4f} ± {ev.margin:.4f} units a round", ev.low > 0


def indices_are_best(rounds: float) -> Iterator[Check]:
    """No published table is needed: moving every index by one, either way, must lose."""
    for name, rules in (("hilo", GAME), ("hilo", "1D"), ("zen", "2D H17"), ("ko", "6D")):
        found = indices(f"{name}:1", rules=rules)
        rivals = [found.count, _moved(found.count, -1), _moved(found.count, +1)]
        rivals.append(replace(found.count, plays=[]))
        run = compare("casino", agents=rivals, rules=rules, rounds=rounds, **SHARP)
        lower, higher, basic = (rival.adjusted_difference for rival in run.agents[1:])
        text = f"{name} in {rules}: indices moved by 1 win {lower.value:+.6f}, {higher.value:+.6f}"
        yield text, all(gap.value < MARGINS * gap.margin for gap in (lower, higher))
        text = f"  its plays gain {-basic.value:.5f}, and {found.whole_gain:.5f} was expected"
        yield text, abs(found.whole_gain + basic.value) < -0.15 * basic.value + basic.margin


def _moved(count: Count, step: int) -> Count:
    return replace(count, plays=[replace(p, index=p.index + step) for p in count.plays])


def saved_indices_beat_hilo(rounds: float, file: Path) -> Iterator[Check]:
    indices("hilo", rules="6D LS", save=file)
    run = compare("casino", agents=["hilo", file], rules="6D LS", rounds=rounds, **SHARP)
    gap = run.agents[1].adjusted_difference
    yield f"hilo's saved indices win {gap.value:+.5f} ± {gap.margin:.5f} more", gap.low > 0


def bets_are_best(rounds: float, file: Path) -> Iterator[Check]:
    best = bets("hilo", rules=GAME, spread="1-12", seed=2, save=file)
    score = best.score
    yield f"SCORE is {score.value:.1f} ± {score.margin:.1f}", score.value >= 21
    yield "  and within 5% by default", score.high <= 1.05 * score.value
    gain = best_neighbour(best) - 1
    yield f"  a change of one bet by one unit adds at most {gain:.2%}", gain < 0.005
    ev = simulate("casino", agents=[file], rules=GAME, rounds=rounds, **SHARP).seats[0].adjusted_ev
    agrees = abs(ev.value - best.ev.value) < MARGINS * np.hypot(ev.margin, best.ev.margin)
    yield f"  simulate on its file gives {ev.value:.5f} against {best.ev.value:.5f}", agrees


def best_neighbour(result: Bets) -> float:
    """The highest SCORE with one bet changed by one unit, as a multiple of the result's own."""
    share, edge, sd, own = np.array([(c.share, c.edge.value, c.sd, c.bet) for c in result.counts]).T
    steps = np.eye(len(own))
    ramps = np.clip([own, *(own + steps), *(own - steps)], *result.spread)
    scores = (ramps @ (share * edge)) ** 2 / (ramps**2 @ (share * (sd**2 + edge**2)))
    return float(scores.max() / scores[0])


def trips_agree() -> Iterator[Check]:
    """The formula against played trips, just short of the length from which `bets` uses it."""
    for spec in ("hilo", "hilo:0=1,1=3,2=7,3=12", "hilo:0=0,2=1", "hilo:1"):
        found = bets(spec, rules=GAME, seed=1)
        length = math.ceil((LONG_TRIP * max(at.bet for at in found.counts) / found.sd) ** 2)
        for deviations in (0.25, 1, 2):
            bankroll = round(deviations * found.sd * length**0.5)
            trip = {"bankroll": bankroll, "per_hour": 1, "rules": GAME, "seed": 1, "rounds": 1e5}
            ruined = bets(spec, **trip, hours=0.9 * length).trip_ruin.value
            risk = trip_ruin(found.ev, found.sd, bankroll, round(0.9 * length)).value
            text = (
                f"{spec}, {bankroll} units in {0.9 * length:,.0f} rounds: {ruined:.1%} are ruined"
            )
            is_close = abs(risk - ruined) <= max(0.01, ruined / 5)
            yield f"{text}, and the formula gives {risk:.1%}", is_close


def validate(rounds: float) -> bool:
    """`rounds` is the length of a plain run. With luck removed, a fiftieth of that is plenty."""
    rounds, results = max(rounds / 50, 2e6), []
    with tempfile.TemporaryDirectory() as folder:
        for checks in (
            built_ins_win(rounds),
            indices_are_best(rounds),
            saved_indices_beat_hilo(rounds, Path(folder, "indices.toml")),
            bets_are_best(rounds, Path(folder, "bets.toml")),
            trips_agree(),
        ):
            for text, holds in checks:
                print(text + "  DISAGREES" * (not holds), flush=True)
                results.append(holds)
    return all(results)


def figures() -> Iterator[Figure]:
    bets("hilo", rounds=1)  # so that the engine is compiled
    with tempfile.TemporaryDirectory() as folder:
        for name, code, most in (
            ("indices, with nothing on disk", f"pitboss.indices('zen', rules={GAME!r})", 15),
            (
                "a shoe of zen after that",
                f"pitboss.play('casino', agents=['zen'], rules={GAME!r})",
                1,
            ),
            ("bets, to 5%", f"pitboss.bets('hilo', rules={GAME!r}, spread='1-12')", 20),
            *(
                (f"bets, {question}", f"pitboss.bets('hilo', spread='1-12', {options})", 10)
                for question, options in (
                    ("what unit", "bankroll=20000, risk='5%', chip=5"),
                    ("two hands", "hands=2"),
                    ("when to leave", "leave=-1"),
                )
            ),
        ):
            yield Figure(f"{name}, in CPU-seconds", cost(code, folder).cpu_seconds, most=most)
