"""The compiled engine: short calls into the kernels, and exact sums between them."""

import sys
import time
from dataclasses import replace
from typing import Any

import numpy as np

from pitboss.agents.counting.plays import COUNTS
from pitboss.runner.engines.agent_table.engine import AgentEngine
from pitboss.runner.engines.compiled.kernels import entry
from pitboss.runner.engines.compiled.kernels.entry import CURSOR
from pitboss.runner.engines.compiled.kernels.loading import load
from pitboss.runner.engines.compiled.kernels.memory import BY_BET
from pitboss.runner.engines.compiled.tables import CompiledTables
from pitboss.runner.engines.job import POST_SECONDS, Engine, Job, Post, rounds_a_shoe
from pitboss.runner.engines.replay import replay_command
from pitboss.runner.hooks import Hooks
from pitboss.runner.results.tally import PLAIN, SeatTally, Tally
from pitboss.table.failures import AgentError

# A few hundredths of a second, so that progress and Ctrl-C are prompt.
_HANDS_A_CALL = 2_000_000


class CompiledEngine(Engine):
    def __init__(self, arrays: CompiledTables, job: Job, post: Post, hooks: Hooks) -> None:
        super().__init__(job, post, hooks)
        self._arrays = arrays
        self._tally = Tally.empty(len(job.config.scored))
        self._tally.notes = arrays.notes
        self._ending: BaseException | None = None
        self._cursor = np.zeros(1, CURSOR)
        tables = job.tables
        start = (job.config.seed, tables.start, tables.step, tables.stop, 1, 0)
        self._cursor[0] = (*start, len(job.shoes), job.rounds)

    def play(self) -> None:
        job = self.job
        shoes = 1 + _HANDS_A_CALL // (rounds_a_shoe(job.config.game) * len(job.config.factories))
        next_post = time.monotonic() + POST_SECONDS
        try:
            while self._cursor["table"][0] < job.tables.stop:
                if self._ending:
                    raise self._ending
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
        play = load(getattr(entry, str(self.job.config.game.judge)), arguments, self._say_so)
        return rivals, play(*arguments)

    def _say_so(self) -> None:
        self.hooks.note(
            "Compiling the engine for this game. This happens once, and is kept on disk."
        )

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
        AgentEngine(job, lambda _tally: None, Hooks()).play()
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
        self.post(Tally.merged([self._tally], len(self._tally.seats)))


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
