"""The compiled engine: short calls into the kernels, and exact sums between them."""

import sys
import time
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from pitboss.agents.counting.plays import COUNTS
from pitboss.runner.caller import caller
from pitboss.runner.machine import start_thread
from pitboss.runner.simulation.agent_engine import AgentEngine
from pitboss.runner.simulation.compiled.kernels import entry
from pitboss.runner.simulation.compiled.kernels.entry import CURSOR
from pitboss.runner.simulation.compiled.kernels.loading import load
from pitboss.runner.simulation.compiled.kernels.memory import BY_BET
from pitboss.runner.simulation.compiled.tables import CompiledTables
from pitboss.runner.simulation.job import POST_SECONDS, Engine, Job, Post, Scoreboard, rounds_a_shoe
from pitboss.runner.simulation.table_config import replay_command
from pitboss.runner.simulation.tally import PLAIN, SeatTally, Tally
from pitboss.table.failures import AgentError

# A few hundredths of a second, so that progress and Ctrl-C are prompt.
_HANDS_A_CALL = 2_000_000


class CompiledEngine(Engine):
    def __init__(self, arrays: CompiledTables, job: Job, post: Post) -> None:
        super().__init__(job, post)
        self._tell = caller().tell  # taken now, since the engine plays in a thread of its own
        self._arrays = arrays
        self._seats = len(job.config.scored)
        # Where tables are told apart, `_tally` has only the one in play, and `_closed` the others.
        self._tally, self._closed = Tally.empty(self._seats), Tally.empty(self._seats)
        self._ending: BaseException | None = None
        self._cursor = np.zeros(1, CURSOR)
        tables = job.tables
        start = (job.config.seed, tables.start, tables.step, tables.stop, 1, 0)
        self._cursor[0] = (*start, len(job.shoes), job.rounds)

    def play(self) -> None:
        job = self.job
        shoes = _shoes_a_call(job)
        next_post = time.monotonic() + POST_SECONDS
        try:
            while self._cursor["table"][0] < job.tables.stop:
                if self._ending:
                    raise self._ending
                if self._arrays.by_table:
                    self._play_at_one_table(shoes)
                else:
                    self._play_some(shoes)
                if time.monotonic() >= next_post:
                    self._post_results()
                    next_post = time.monotonic() + POST_SECONDS
        finally:
            self._post_results()

    def stop(self, reason: BaseException) -> None:
        self._ending = reason

    def call_kernel(self, shoes: int) -> tuple[Any, int]:
        """The rivals' records after up to this many shoes, and how many were played."""
        rivals, arrays = self._arrays.rivals.copy(), self._arrays
        arguments = (rivals, arrays.plays, arrays.automaton, self._cursor, shoes)
        play = load(getattr(entry, self.job.config.game.name), arguments, self._say_so)
        return rivals, play(*arguments)

    def _say_so(self) -> None:
        self._tell("Compiling the engine for this game. This happens once, and is kept on disk.")

    def _play_at_one_table(self, shoes: int) -> None:
        table = int(self._cursor["table"][0])
        self._cursor["table_end"] = table + 1
        self._play_some(shoes)
        if self._cursor["table"][0] != table:
            self._closed.add_table(self._tally)
            self._tally = Tally.empty(self._seats)

    def _play_some(self, shoes: int) -> None:
        start = self._cursor.copy()
        rivals, played = self.call_kernel(shoes)
        if not rivals["faulted"].any():
            self._take_sums(rivals)
            return
        self._cursor = start  # once more without the failing shoe, which is partly in the sums
        self._take_sums(self.call_kernel(played)[0])
        self._fail_as_agents(int(self._cursor["table"][0]), int(self._cursor["shoe"][0]))

    def _fail_as_agents(self, table: int, shoe: int) -> None:
        """The agent table plays the failing shoe, and raises the very error that it would have."""
        job = replace(
            self.job, tables=range(table, table + 1), shoes=range(shoe, shoe + 1), rounds=0
        )
        AgentEngine(job, lambda _tally: None).play()
        raise AgentError(
            "A strategy failed in a spot when it was compiled, but not when it was played there, "
            f"so it is not pure. To watch that shoe:\n  {replay_command(job.config, table, shoe)}"
        )

    def _take_sums(self, rivals: Any) -> None:
        self._tally.abandoned += int(rivals["abandoned"][0])
        for tally, (rival, seat) in zip(self._tally.seats, self.job.config.scored, strict=True):
            t = rivals[rival]
            tally.outcomes.add(t["outcome_sums"][seat].tolist())
            _add_by_bet(tally, t, seat)
            wins = enumerate(t["winning_totals"][seat].tolist())
            tally.winning_totals.update({total: count for total, count in wins if total and count})
            for kind, ledger in enumerate(tally.ledgers):
                ledger.shoes.add(_whole(t["money_sums"][seat, kind]))
                ledger.add_rounds(_whole(t["round_sums"][seat, kind]))
                by_count = t["count_sums"][seat, kind]
                for place in np.flatnonzero(by_count[:, 0].any(axis=1)).tolist():
                    ledger.by_count[COUNTS[place]].add(_whole(by_count[place]))

    def _post_results(self) -> None:
        tally = Tally.merged([self._tally], self._seats)
        if self._arrays.by_table:
            in_play, tally = tally, Tally.merged([self._closed], self._seats)
            tally.add_table(in_play)
        self.post(tally)


def _shoes_a_call(job: Job) -> int:
    return 1 + _HANDS_A_CALL // (rounds_a_shoe(job.config.game) * len(job.config.factories))


def play_trips(job: Job, chips: int, rounds: int) -> Iterator[tuple[int, int]]:
    """Plays seat 1's trips, a batch at a time. Yields how many ended, and how many in ruin.

    The job must measure luck, since only that path of the kernels follows trips.
    """
    arrays = CompiledTables.of(job)
    arrays.rivals["trip_chips"], arrays.rivals["trip_rounds"] = chips, rounds
    engine = CompiledEngine(arrays, job, lambda _tally: None)
    _load_kernels(engine)
    while True:
        (table,), shoes = engine.call_kernel(_shoes_a_call(job))
        if not shoes:
            return
        yield int(table["trips"]), int(table["ruined_trips"])


def _add_by_bet(tally: SeatTally, t: Any, seat: int) -> None:
    for place in np.flatnonzero(t["rounds_at"][seat]):
        bet, rounds, chips, squares = (int(t[name][seat, place]) for name in ("ramp", *BY_BET))
        tally.add_bets((rounds * (bet > 0), rounds * bet**2, rounds * bet**4))
        tally.ledgers[PLAIN].add_rounds((squares * bet**2, chips * bet**2, 0))
        if t["counts"][seat]:
            row = max(t["lowest_row"][seat], min(COUNTS[place], t["highest_row"][seat]))
            tally.count_squares[int(row)] += squares


def _whole(sums: Any) -> list[int]:
    """Sums of two words each, as numbers."""
    return [int.from_bytes(words.tobytes(), sys.byteorder, signed=True) for words in sums]


def play_in_threads(job: Job, arrays: CompiledTables, threads: int, board: Scoreboard) -> None:
    engines = [
        CompiledEngine(arrays, job.only(batch), partial(board.post, index))
        for index, batch in enumerate(job.batches(threads, threads))
    ]
    _load_kernels(engines[0])
    with ThreadPoolExecutor(threads, "pitboss") as pool:
        try:
            busy = {pool.submit(engine.play) for engine in engines}
            while busy:
                done, busy = wait(busy, timeout=0.1, return_when=FIRST_COMPLETED)
                for future in done:
                    future.result()
        finally:
            for engine in engines:
                engine.stop(KeyboardInterrupt())


def _load_kernels(engine: CompiledEngine) -> None:
    """In a thread that need not be waited for, because the compiler cannot be interrupted."""
    loaded: Future[object] = Future()

    def load() -> None:
        try:
            loaded.set_result(engine.call_kernel(0))
        except Exception as error:
            loaded.set_exception(error)

    start_thread(load, name="compiler")
    while wait([loaded], 0.1).not_done:  # in steps, or Windows would hold back Ctrl-C
        pass
    loaded.result()
