"""Removing luck, and grading."""

import time
from collections.abc import Iterator
from functools import partial

from benchmarks.measure import Figure, cost, ratio
from pitboss import Spot, basic_strategy, grade, odds, simulate

MARGINS = 1.7  # of the 95% interval, so an honest figure fails about once in a thousand
_PLAYERS = (("casino", "basic", 10), ("casino", "hilo", 6), ("duel", "stand-on:16", 5))


def rounds_played(game: str, agent: str, rounds: float, **options: object) -> int:
    return simulate(game, agents=[agent], rounds=rounds, workers=1, seed=1, **options).rounds


def figures() -> Iterator[Figure]:
    for game, agent, least in _PLAYERS:
        run = simulate(
            game, agents=[agent], rounds=1e7, seed=1, engine="compiled", remove_luck=True
        )
        gain = run.seats[0].ev.margin / run.seats[0].adjusted_ev.margin
        yield Figure(f"{game}, {agent}: times narrower without luck", gain, least)
    # A lone flat bettor in casino has a tuned path, so `hilo` stands for the general loops.
    for engine, rounds, least in (("agents", 10_000, 0.6), ("compiled", 5e6, 0.3)):
        for game, agent, _ in _PLAYERS[1:]:
            plain = partial(rounds_played, game, agent, rounds, engine=engine)
            kept, _ = ratio(partial(plain, remove_luck=True), plain)
            yield Figure(f"{game}, {agent}: speed kept by the {engine} engine", kept, least)
    for game in ("casino", "duel"):
        seconds = cost(f"pitboss.grade({game!r}, agent='random', seed=1)").cpu_seconds
        yield Figure(f"{game}: CPU-seconds to grade 1,000 decisions", seconds, most=5)
        started = time.process_time()
        graded = grade(game, agent="random", seed=1, counting=True, decisions=300)
        each = 1e3 * (time.process_time() - started) / graded.decisions
        yield Figure(f"{game}: CPU-milliseconds a decision with --counting", each, most=100)


def reckless(spot: Spot) -> str:
    """Splits and doubles whatever it may, and then hits to 18."""
    wild = [action for action in ("split", "double") if action in spot.legal]
    return wild[0] if wild and spot.total != 9 else "hit" if spot.total < 18 else "stand"


def splits_tens(spot: Spot) -> str:
    return "split" if spot.pair == 10 and "split" in spot.legal else basic_strategy()(spot)


def validate(rounds: float) -> bool:
    """Luck must agree with 0, and a grade with the exact odds."""
    agreed = []
    for seed, (name, game, table) in enumerate(
        (
            ("a counter", "casino", {"agents": ["hilo"]}),
            ("a bad player", "casino", {"agents": [reckless]}),
            ("one deck", "casino", {"agents": ["hilo"], "rules": "1D"}),
            ("seven seats", "casino", {"players": 7}),
            ("ENHC", "casino", {"agents": ["hilo"], "rules": "ENHC"}),
            ("duel", "duel", {}),
        ),
        start=1,
    ):
        options = {"rounds": rounds / 10, "seed": seed, "engine": "compiled", "remove_luck": True}
        luck = simulate(game, **table, **options).seats[-1].luck
        agreed.append(_report(f"luck: {name}", luck.value, luck.margin, 0))
    for bot in (splits_tens, reckless):
        graded = grade("casino", agent=bot, rounds=int(min(rounds / 2e3, 2e5)), seed=1).expected_ev
        exact = odds("casino", agent=bot).ev
        agreed.append(_report(f"grade: {bot.__name__}", graded.value, graded.margin, exact))
    print()
    return all(agreed)


def _report(name: str, value: float, margin: float, truth: float) -> bool:
    agrees = abs(value - truth) <= MARGINS * margin
    print(f"{name:30}{value:+11.4%} ± {margin:.4%}{truth:+11.4%}" + "  DISAGREES" * (not agrees))
    return agrees
