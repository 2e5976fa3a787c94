"""`simulate` and `compare`."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, cast

from pitboss.agents.human import Human
from pitboss.runner.bots.factory import AgentSpec, FilePath
from pitboss.runner.bots.playbooks import known_book
from pitboss.runner.caller import Hooks, with_partial
from pitboss.runner.checks import count_of, one_of, real_number, refuse, require
from pitboss.runner.output.files import check_plot_file, draw
from pitboss.runner.simulation import statistics
from pitboss.runner.simulation.compiled.limits import can_compile, refuse_uncompilable
from pitboss.runner.simulation.inputs import (
    MAX_ROUNDS,
    GameSpec,
    Rivalry,
    TableOptions,
    agent_list,
    limits_notes,
    read_place,
    read_table,
    refuse_instances,
)
from pitboss.runner.simulation.job import DEFAULT_ROUNDS, Job, Scoreboard, read_job, read_luck
from pitboss.runner.simulation.parallel.placement import Placement
from pitboss.runner.simulation.reports import Comparison, Report, SeatReport, Simulation
from pitboss.runner.simulation.table_config import TableConfig
from pitboss.runner.simulation.tally import Tally
from pitboss.table.errors import InputError
from pitboss.table.failures import RunError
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


ENGINES = ("agents", "compiled")
MAX_WORKERS = 256
NO_LIVE_AGENTS = "to the compiled engine, which seats no live agents"


@dataclass(frozen=True)
class Run:
    job: Job
    placement: Placement
    bankroll: float | None
    plot: FilePath | None
    warning: str | None = None  # to be given before the run starts

    def play_and_draw(self) -> Report:
        report = self.play(Hooks())
        draw(report, self.plot)
        return report

    def play(self, hooks: Hooks) -> Report:
        """The report. If the run ends early, the error that is raised has it as `partial`."""
        board = Scoreboard(self.job, hooks)
        started = time.perf_counter()

        def report(ending: BaseException | None) -> Report:
            return self._report(board.total(), ending, time.perf_counter() - started)

        def cut_short(ending: BaseException) -> BaseException:
            return with_partial(ending, lambda: report(ending))

        if give_up := hooks.give_up:
            hooks = replace(hooks, give_up=lambda ending: give_up(cut_short(ending)))
        try:
            self.placement.play(self.job, board, hooks)
        except KeyboardInterrupt as interrupt:
            raise cut_short(interrupt) from None
        except RunError as error:
            cut_short(error)
            raise
        return report(None)

    def _report(self, tally: Tally, ending: BaseException | None, seconds: float) -> Report:
        config = self.job.config
        game, dealer = config.game, config.dealer
        facts: dict[str, Any] = {
            "game": game.name,
            "scored_by": game.scored_by,
            "has_judge": game.judge is not None,
            "seed": config.seed,
            "engine": ENGINES[self.placement.compiled],
            "complete": ending is None,
            "seconds": seconds,
            "tables": len(self.job.tables),
            "shoes": tally.shoes,
            "rounds": tally.rounds,
            "abandoned": tally.abandoned,
            "dealer": dealer.name if dealer else None,
            "rules": game.house_rules,
            "penetration": game.penetration if game.has_bets else None,
            "bankroll": self.bankroll,
            "limits": game.limits if game.has_bets else None,
        }
        reports = [self._seat_report(row, tally) for row in range(len(tally.seats))]
        facts["notes"] = [
            *filter(None, [self.warning]),
            *sorted(tally.notes | limits_notes(config)),
        ]
        facts["notes"] += filter(None, map(statistics.suspicion, reports))
        facts["notes"] += filter(None, (statistics.sameness(it, reports[0]) for it in reports))
        if len(config.lineups) == 1:
            return Simulation(**facts, seats=reports)
        if not isinstance(ending, RunError):  # the rounds before a failure are no fair sample
            reports[1:] = [statistics.with_verdict(rival, tally.rounds) for rival in reports[1:]]
        return Comparison(**facts, agents=reports)

    def _seat_report(self, row: int, tally: Tally) -> SeatReport:
        config, sums = self.job.config, tally.seats[row]
        rival, seat = config.scored[row]
        factory = config.lineups[rival][seat]
        report = statistics.seat_report(seat, factory.name, sums)
        if config.game.has_bets:
            report = statistics.with_casino_figures(report, sums, self.bankroll)
            report = replace(report, reported_counts=factory.reported)
        if book := known_book(factory, config.game):
            report = replace(report, index_plays=book.index_plays)
        if self.job.luck:
            report = statistics.with_luck_removed(report, sums)
        return statistics.with_difference(report, sums, tally.seats[0]) if rival else report


@dataclass(frozen=True)
class RunOptions:
    """How much to play, where, and what to report, as it was typed or passed."""

    rounds: float | str | None = None
    shoes: int | str | None = None
    tables: int | str | None = None
    concurrency: int | str | None = None
    workers: int | str | None = None
    engine: str = ENGINES[0]
    scheduler: object = None
    bankroll: float | str | None = None
    plot: FilePath | None = None
    remove_luck: bool = False
    table: int | str | None = None
    shoe: int | str | None = None


def plan_run(seating: TableOptions, given: RunOptions, rivals: Rivalry | None = None) -> Run:
    if rivals and len(agent_list(seating.agents)) < 2:
        raise InputError("compare needs two or more agents: --agent A --agent B.")
    if given.engine == "compiled":
        refuse(NO_LIVE_AGENTS, timeout=seating.timeout, backend=seating.backend)
        refuse(NO_LIVE_AGENTS, concurrency=given.concurrency, table=given.table, shoe=given.shoe)
    placement = read_placement(given.engine, given.workers, given.scheduler)
    check_plot_file(given.plot)
    table, shoe = read_place(given.table, given.shoe, seating.seed)
    config = read_table(seating, rivals)
    refuse_unfit_agents(config, placement)
    if not config.game.has_bets:
        refuse(f"to {config.game.name}", bankroll=given.bankroll)
    units = None if given.bankroll is None else real_number(given.bankroll, "--bankroll", 10**12)
    if given.table is None and given.shoe is None:
        job = read_job(config, given.rounds, given.shoes, given.tables, given.concurrency)
        warning = job.overshoot(count_of(given.rounds, "--rounds", MAX_ROUNDS) or DEFAULT_ROUNDS)
    else:
        because = "to the single shoe of --table and --shoe"
        refuse(because, rounds=given.rounds, shoes=given.shoes, tables=given.tables)
        refuse(because, concurrency=given.concurrency, workers=given.workers)
        refuse(because, scheduler=given.scheduler)
        job, warning = Job(config, range(table, table + 1), range(shoe, shoe + 1), 0, 1), None
    job = replace(job, luck=read_luck(config) if given.remove_luck else None)
    return Run(job, placement, units, given.plot, warning)


def read_placement(engine: str, workers: object, scheduler: object) -> Placement:
    compiled = one_of(engine, "--engine", ENGINES) == "compiled"
    if compiled:
        require("numba", "fast", "--engine compiled")
        if not can_compile():
            raise InputError("--engine compiled needs numba's compiler. Unset NUMBA_DISABLE_JIT.")
    if scheduler is not None:
        refuse("to a cluster (--scheduler)", workers=workers)
        require("distributed", "cluster", "--scheduler")
    return Placement(compiled, count_of(workers, "--workers", MAX_WORKERS), scheduler)


def refuse_unfit_agents(config: TableConfig, placement: Placement) -> None:
    if any(factory.kind is Human for factory in config.factories):
        raise InputError("human can only sit at a table of `play`.")
    refuse_instances(config)
    if placement.compiled:
        refuse_uncompilable(config)
