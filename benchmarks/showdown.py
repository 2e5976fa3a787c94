"""Solved showdown: its odds, its best play, and what taking out the luck gains and costs."""

from collections.abc import Iterator
from functools import partial

from benchmarks.measure import Figure, cost, ratio
from pitboss import Simulation, simulate

ROUNDS = 3_000


def _play(players: int, agent: str, rounds: int = ROUNDS, **more: bool) -> Simulation:
    return simulate(
        "showdown", players=players, agents=[agent], rounds=rounds, workers=1, seed=1, **more
    )


def _rounds(players: int, agent: str, **more: bool) -> int:
    return _play(players, agent, **more).rounds


def figures() -> Iterator[Figure]:
    solving = cost("pitboss.odds('showdown', players=4, agents=['best', 'nash'] * 2)")
    yield Figure("odds for best and nash at four seats, seconds", solving.seconds, most=5)
    start = cost("pitboss.play(players=6, agents=['best'], seed=1, rounds=20)")
    yield Figure("a first game of six with best, seconds", start.seconds, most=3)
    yield Figure("its memory, MB", start.megabytes, most=300)
    for players in (2, 3, 4, 6):
        plain = partial(_rounds, players, "stand-on:17")
        kept, speed = ratio(partial(_rounds, players, "best"), plain, 3)
        yield Figure(
            f"{players} seats: speed kept with best", kept, 0.5, note=f"{speed:,.0f} rounds/s"
        )
        kept, _ = ratio(partial(plain, remove_luck=True), plain, 3)
        yield Figure(f"{players} seats: speed kept with luck removed", kept, 1 / 3)
        for agent in ("stand-on:17", "best"):
            seat = _play(players, agent, 10_000, remove_luck=True).seats[0]
            gain = seat.ev.margin / seat.adjusted_ev.margin
            yield Figure(f"{players} seats: times narrower for {agent}", gain, 4)
