"""`simulate` and `compare`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal, cast

from pitboss.runner.api.inputs import Rivalry, TableOptions
from pitboss.runner.api.run import RunOptions, plan_run
from pitboss.runner.bots.factory import AgentSpec, FilePath
from pitboss.runner.bots.games import GameSpec
from pitboss.runner.results.reports import Comparison, Simulation
from pitboss.table.rules import Rules


def simulate(
    game: GameSpec,
    *,
    players: int | None = None,
    agents: Sequence[AgentSpec] = (),
    dealer: AgentSpec | None = None,
    rules: str | Rules | None = None,
    penetration: float | str | None = None,
    seed: int | None = None,
    timeout: float | None = None,
    rounds: float | None = None,
    shoes: int | None = None,
    tables: int | None = None,
    concurrency: int | None = None,
    workers: int | None = None,
    engine: Literal["agents", "compiled"] = "agents",
    backend: str | None = None,
    scheduler: Any = None,
    bankroll: float | None = None,
    plot: FilePath | None = None,
    limits: str | tuple[int, int] | None = None,
    remove_luck: bool = False,
) -> Simulation:
    """Play many tables and report on each seat. The arguments are `pitboss simulate`'s options.

    `scheduler` is a Dask scheduler's address or a `distributed.Client`. An `AgentError`, a
    `WorkerError` or a `KeyboardInterrupt` out of the run has the results so far as `partial`.
    """
    seating = TableOptions(
        game, players, rules, penetration, limits, agents, dealer, seed, timeout, backend
    )
    run = RunOptions(
        rounds, shoes, tables, concurrency, workers, engine, scheduler, bankroll, plot, remove_luck
    )
    return cast(Simulation, plan_run(seating, run).play_and_draw())


def compare(
    game: GameSpec,
    *,
    agents: Sequence[AgentSpec],
    players: int | None = None,
    dealer: AgentSpec | None = None,
    rules: str | Rules | None = None,
    penetration: float | str | None = None,
    seed: int | None = None,
    timeout: float | None = None,
    rounds: float | None = None,
    shoes: int | None = None,
    tables: int | None = None,
    table: int | None = None,
    shoe: int | None = None,
    concurrency: int | None = None,
    workers: int | None = None,
    engine: Literal["agents", "compiled"] = "agents",
    backend: str | None = None,
    scheduler: Any = None,
    bankroll: float | None = None,
    plot: FilePath | None = None,
    limits: str | tuple[int, int] | None = None,
    remove_luck: bool = False,
    against: Sequence[AgentSpec] | AgentSpec = (),
    seat: int | None = None,
) -> Comparison:
    """Play rivals for one seat in step on the same cards, and set each against the first.

    The arguments and the errors are those of `simulate`. `table` and `shoe` replay one shoe.
    """
    seating = TableOptions(
        game, players, rules, penetration, limits, agents, dealer, seed, timeout, backend
    )
    run = RunOptions(
        rounds, shoes, tables, concurrency, workers, engine, scheduler, bankroll, plot, remove_luck
    )
    plan = plan_run(seating, replace(run, table=table, shoe=shoe), Rivalry(seat, against))
    return cast(Comparison, plan.play_and_draw())
