"""`simulate` and `compare`."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal, cast

from pitboss.runner.bots.factory import AgentSpec
from pitboss.runner.caller import caller, on_early_end, with_notes, with_partial
from pitboss.runner.checks import (
    FilePath,
    count_of,
    numba_hint,
    real_number,
    refuse,
)
from pitboss.runner.output.files import check_plot_file, save_picture, writing_files_of
from pitboss.runner.simulation.compiled.limits import refuse_uncompilable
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
    refuse_for_many_tables,
    specs_and_names,
)
from pitboss.runner.simulation.job import DEFAULT_ROUNDS, Job, Scoreboard, read_job, read_luck
from pitboss.runner.simulation.parallel.placement import (
    NO_LIVE_AGENTS,
    Placement,
    read_placement,
)
from pitboss.runner.simulation.reporting import report_of
from pitboss.runner.simulation.reports import Comparison, Report, Simulation
from pitboss.runner.simulation.table_config import TableConfig
from pitboss.table.errors import InputError
from pitboss.table.rules import Rules

# About half a minute of one worker's time on the agent table.
_HANDS_IN_A_LONG_RUN = 500_000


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
) -> Simulation:
    """Play many tables and report on each seat. The arguments are `pitboss simulate`'s options.

    `scheduler` is a Dask scheduler's address or a `distributed.Client`. An `AgentError`, a
    `WorkerError` or a `KeyboardInterrupt` out of the run has the results so far as `partial`.
    """
    if engine == "compiled":
        refuse(NO_LIVE_AGENTS, timeout=timeout, backend=backend, concurrency=concurrency)
    placement = read_placement(engine, workers, scheduler, send)
    check_plot_file(plot)
    seed = read_seed(seed)
    specs, names = specs_and_names(agents)
    played = read_game(
        game, players=players, rules=rules, penetration=penetration, limits=limits, dealer=dealer,
        seats_needed=len(specs), counters=specs, seed=seed,
    )  # fmt: skip
    config = read_table(
        played, seed, [specs], dealer=dealer, timeout=timeout, backend=backend, names=[names]
    )
    job = _whole_job(config, rounds, shoes, tables, concurrency)
    return cast(Simulation, _play(job, placement, remove_luck, bankroll, plot))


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
        job = _whole_job(config, rounds, shoes, tables, concurrency)
    else:
        because = "to the single shoe of --table and --shoe"
        refuse(because, rounds=rounds, shoes=shoes, tables=tables)
        refuse(because, concurrency=concurrency, workers=workers, scheduler=scheduler)
        job = Job(
            config, range(table_number, table_number + 1), range(shoe_number, shoe_number + 1), 0
        )
    return cast(Comparison, _play(job, placement, remove_luck, bankroll, plot))


def _whole_job(
    config: TableConfig, rounds: object, shoes: object, tables: object, concurrency: object
) -> Job:
    job = read_job(config, rounds, shoes, tables, concurrency)
    job.note_overshoot(count_of(rounds, "--rounds", MAX_ROUNDS) or DEFAULT_ROUNDS)
    return job


def _play(
    job: Job, placement: Placement, remove_luck: bool, bankroll: object, plot: FilePath | None
) -> Report:
    config = job.config
    refuse_for_many_tables(config)
    if placement.compiled:
        refuse_uncompilable(config)
    if not config.game.has_bets:
        refuse(f"to {config.game.name}", bankroll=bankroll)
    units = None if bankroll is None else real_number(bankroll, "--bankroll", 10**12)
    job = replace(job, luck=read_luck(config) if remove_luck else None)
    caller().start(config, job.tables)
    _suggest_compiling(job, placement)
    board, started = Scoreboard(job, caller().progress), time.perf_counter()

    def report(ending: BaseException | None) -> Report:
        seconds = time.perf_counter() - started
        return with_notes(report_of(job, placement, units, board.total(), ending, seconds))

    with on_early_end(lambda ending: with_partial(ending, report(ending))):
        placement.play(job, board)
    result = report(None)
    if plot is not None:
        from pitboss.runner.simulation.pictures import figure_of

        with writing_files_of(result):
            save_picture(figure_of(result), plot)
    return with_notes(result)


def _suggest_compiling(job: Job, placement: Placement) -> None:
    is_long = job.expected_hands >= _HANDS_IN_A_LONG_RUN * placement.workers_for(job)
    if placement.compiled or caller().observe or not is_long:
        return
    with suppress(InputError):
        refuse_uncompilable(job.config)
        caller().tell(
            "This is a long run, and its agents can be compiled: --engine compiled gives the same "
            f"results hundreds of times faster.{numba_hint()}"
        )
