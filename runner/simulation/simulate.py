"""`simulate`, `play_tables` and `compare`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal, cast

from pitboss.runner.bots.factory import AgentSpec
from pitboss.runner.bots.loading import own_imports
from pitboss.runner.caller import called
from pitboss.runner.checks import (
    FilePath,
    count_of,
    refuse,
)
from pitboss.runner.output.files import check_plot_file
from pitboss.runner.simulation.inputs import (
    MAX_ROUNDS,
    Agents,
    GameSpec,
    lineup_around,
    one_run,
    read_game,
    read_seat,
    read_seed,
    read_table,
    read_table_and_shoe,
    specs_and_names,
)
from pitboss.runner.simulation.job import DEFAULT_ROUNDS, Job, read_job
from pitboss.runner.simulation.many_tables import ManyTables
from pitboss.runner.simulation.parallel.placement import (
    NO_LIVE_AGENTS,
    Placement,
    read_placement,
)
from pitboss.runner.simulation.record import check_record_file
from pitboss.runner.simulation.reports import Comparison, Simulation
from pitboss.runner.simulation.table_config import TableConfig
from pitboss.runner.simulation.within import Within, read_within
from pitboss.table.errors import InputError
from pitboss.table.rules import Rules

_IN_THIS_PROCESS = Placement(workers=1)


@one_run()
def simulate(
    game: GameSpec,
    *,
    players: int | None = None,
    agents: Agents = (),
    dealer: AgentSpec | None = None,
    rules: str | Rules | None = None,
    limits: str | tuple[int, int] | None = None,
    timeout: float | None = None,
    seed: int | None = None,
    penetration: float | str | None = None,
    within: float | str | None = None,
    rounds: float | None = None,
    shoes: int | None = None,
    tables: int | None = None,
    engine: Literal["agents", "compiled"] = "agents",
    workers: int | None = None,
    concurrency: int | None = None,
    scheduler: Any = None,
    send: Sequence[FilePath] | FilePath = (),
    backend: str | None = None,
    remove_luck: bool = False,
    bankroll: float | None = None,
    record: FilePath | None = None,
    plot: FilePath | None = None,
) -> Simulation:
    """Play many tables and report on each seat. The arguments are `pitboss simulate`'s options.

    `scheduler` is a Dask scheduler's address or a `distributed.Client`. An `AgentError`, a
    `WorkerError` or a `KeyboardInterrupt` out of the run has the results so far as `partial`.
    """
    if engine == "compiled":
        refuse(NO_LIVE_AGENTS, timeout=timeout, backend=backend, concurrency=concurrency)
        refuse(NO_LIVE_AGENTS, record=record)
    placement = read_placement(engine, workers, scheduler, send)
    if record is not None:
        more_workers = None if placement.workers == 1 else workers
        because = "beside --record, which plays in one process"
        refuse(because, workers=more_workers, scheduler=scheduler)
        placement = _IN_THIS_PROCESS
    check_plot_file(plot)
    run = _simulation(
        game, placement, players=players, agents=agents, dealer=dealer, rules=rules, limits=limits,
        timeout=timeout, seed=seed, penetration=penetration, within=within, rounds=rounds,
        shoes=shoes, tables=tables, concurrency=concurrency, backend=backend,
        remove_luck=remove_luck, bankroll=bankroll, record=record,
    )  # fmt: skip
    return cast(Simulation, run.play(plot))


async def play_tables(
    game: GameSpec,
    *,
    players: int | None = None,
    agents: Agents = (),
    dealer: AgentSpec | None = None,
    rules: str | Rules | None = None,
    limits: str | tuple[int, int] | None = None,
    timeout: float | None = None,
    seed: int | None = None,
    penetration: float | str | None = None,
    within: float | str | None = None,
    rounds: float | None = None,
    shoes: int | None = None,
    tables: int | None = None,
    concurrency: int | None = None,
    send: Sequence[FilePath] | FilePath = (),
    remove_luck: bool = False,
    bankroll: float | None = None,
    record: FilePath | None = None,
) -> Simulation:
    """`simulate`, to be awaited in the running event loop, on asyncio or trio.

    It does not seed `random` or NumPy's generator, since the caller's other tasks may use them.
    """
    options = dict(locals())
    refuse("to play_tables, which uses no cluster", send=options.pop("send") or None)
    with called(), own_imports():
        run = _simulation(**options, placement=_IN_THIS_PROCESS, backend=None)
        return cast(Simulation, await run.play_in_this_loop())


@one_run()
def compare(
    game: GameSpec,
    *,
    agents: Agents,
    against: Agents | AgentSpec = (),
    seat: int | None = None,
    players: int | None = None,
    dealer: AgentSpec | None = None,
    rules: str | Rules | None = None,
    limits: str | tuple[int, int] | None = None,
    timeout: float | None = None,
    seed: int | None = None,
    penetration: float | str | None = None,
    table: int | None = None,
    shoe: int | None = None,
    within: float | str | None = None,
    rounds: float | None = None,
    shoes: int | None = None,
    tables: int | None = None,
    engine: Literal["agents", "compiled"] = "agents",
    workers: int | None = None,
    concurrency: int | None = None,
    scheduler: Any = None,
    send: Sequence[FilePath] | FilePath = (),
    backend: str | None = None,
    remove_luck: bool = False,
    bankroll: float | None = None,
    plot: FilePath | None = None,
) -> Comparison:
    """Play rivals for one seat in step on the same cards, and set each against the first.

    The arguments and the errors are those of `simulate`. `table` and `shoe` replay one shoe.
    """
    rivals, rivals_names = specs_and_names(agents)
    others, others_names = specs_and_names(against)
    if len(rivals) < 2:
        raise InputError("compare needs two or more agents: --agent A --agent B.")
    if engine == "compiled":
        refuse(NO_LIVE_AGENTS, timeout=timeout, backend=backend, concurrency=concurrency)
        refuse(NO_LIVE_AGENTS, table=table, shoe=shoe)
    placement = read_placement(engine, workers, scheduler, send)
    check_plot_file(plot)
    precision = read_within(within, rounds, shoes, tables)
    table_number, shoe_number = read_table_and_shoe(table, shoe, seed)
    seed = read_seed(seed)
    played = read_game(
        game, players=players, rules=rules, penetration=penetration, limits=limits, dealer=dealer,
        seats_needed=len(others) + 1, counters=rivals + others, seed=seed,
    )  # fmt: skip
    seat = read_seat(seat, played)
    lineups = [lineup_around(rival, seat, others, played.players) for rival in rivals]
    names = [lineup_around(name, seat, others_names, played.players) for name in rivals_names]
    config = read_table(
        played, seed, lineups, dealer=dealer, timeout=timeout, backend=backend, names=names
    )
    config = replace(config, seat=seat)
    if table is None and shoe is None:
        job = _first_job(config, precision, rounds, shoes, tables, concurrency)
    else:
        because = "to the single shoe of --table and --shoe"
        refuse(because, within=within, rounds=rounds, shoes=shoes, tables=tables)
        refuse(because, concurrency=concurrency, workers=workers, scheduler=scheduler)
        job = Job(
            config, range(table_number, table_number + 1), range(shoe_number, shoe_number + 1), 0
        )
    return cast(Comparison, ManyTables(job, placement, precision, remove_luck, bankroll).play(plot))


def _simulation(
    game: GameSpec,
    placement: Placement,
    *,
    agents: object,
    dealer: AgentSpec | None,
    timeout: object,
    backend: str | None,
    seed: object,
    within: object,
    rounds: object,
    shoes: object,
    tables: object,
    concurrency: object,
    remove_luck: bool,
    bankroll: object,
    record: FilePath | None,
    **of_game: Any,
) -> ManyTables:
    precision = read_within(within, rounds, shoes, tables)
    check_record_file(record)
    number = read_seed(seed)
    specs, names = specs_and_names(agents)
    played = read_game(
        game, **of_game, dealer=dealer, seats_needed=len(specs), counters=specs, seed=number
    )
    config = read_table(
        played, number, [specs], dealer=dealer, timeout=timeout, backend=backend, names=[names]
    )
    job = _first_job(config, precision, rounds, shoes, tables, concurrency)
    return ManyTables(job, placement, precision, remove_luck, bankroll, record)


def _first_job(
    config: TableConfig,
    within: Within | None,
    rounds: object,
    shoes: object,
    tables: object,
    concurrency: object,
) -> Job:
    """It is the whole run, unless that is to grow."""
    if within:
        job = read_job(config, within.first_rounds, concurrency=concurrency)
        job.note_overshoot(within.first_rounds, advice="")
        return job
    job = read_job(config, rounds, shoes, tables, concurrency)
    job.note_overshoot(count_of(rounds, "--rounds", MAX_ROUNDS) or DEFAULT_ROUNDS)
    return job
