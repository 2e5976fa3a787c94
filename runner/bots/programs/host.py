"""The process behind `hosted:SPEC`: it loads one bot, and answers for it as any program would.

Beyond the protocol, it writes {"error": ...} as its last line if the bot fails, says when it has
made a table's agent, confirms the end of each table, and writes an empty line when the bot's time
is to start anew. Its answers say whether the bot `listens` and `bets`. Most do neither, and are
much quicker without those messages. Between tables, a function may be asked many spots at once.
"""

import faulthandler
import json
import mmap
import os
import pickle
import random
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from functools import lru_cache
from itertools import chain
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NoReturn

from pitboss import bot_files
from pitboss.agents.receiver import Receiver, has_own
from pitboss.runner.bots.factory import AgentFactory
from pitboss.runner.bots.programs.command import PICKLED
from pitboss.runner.bots.programs.wire import (
    GREETING,
    OVERHEAD_BYTES,
    PLACE_BYTES,
    SPOTS,
    STARTED,
    TABLE_CLOSED,
    Decoder,
    spots_in,
)
from pitboss.runner.bots.specs import dealer_for, is_python, player_for
from pitboss.runner.caller import describe_with_traceback
from pitboss.table.context import is_off_the_clock, off_the_clock
from pitboss.table.errors import InputError
from pitboss.table.failures import kind_of
from pitboss.table.games.game import Game, GameConfig
from pitboss.table.messages import Answer, Message, Question
from pitboss.table.money import Limits
from pitboss.table.records import Record
from pitboss.table.rules import Rules
from pitboss.table.spots import legal_action

_BEAT_SECONDS = 0.05
_LONGEST_WORD = 20


class _Overhead:
    """Counts the processor time outside the bot's code, which its --budget is not charged with."""

    def __init__(self, file: str) -> None:
        self._shared, self._total = _shared(file), 0
        self._since: int | None = time.thread_time_ns()

    def pause(self) -> None:
        if self._since is not None:
            self._total, self._since = self._total + time.thread_time_ns() - self._since, None
            self._shared[:] = self._total.to_bytes(OVERHEAD_BYTES)

    def resume(self) -> None:
        if self._since is None:
            self._since = time.thread_time_ns()


class _Host:
    heard, observes = 0, True
    _unheard: Message | None
    _note: str | None = None
    _overhead: _Overhead | None = None

    def __init__(self, game: GameConfig) -> None:
        # The pipes move out of the bot's way. It may then print, or read, in any manner.
        self._input = os.fdopen(os.dup(0), "rb")
        self._output = os.dup(1)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        self._game = game
        self._decoder = Decoder(game.kind)
        self._read = lru_cache(2048)(self._decode)
        self._steps = 0
        threading.Thread(target=self._beat, args=(threading.get_ident(),), daemon=True).start()

    def run(self, spec: str, is_dealer: bool) -> None:
        try:
            factory = self._load(spec, is_dealer)
        except BaseException as error:
            is_worded = isinstance(error, InputError)
            self._fail(f"failed to load: {error if is_worded else describe_with_traceback(error)}")
        self._lines: Iterator[bytes] = iter(self._input)
        if factory.strategy:  # it never waits, so it needs no event loop
            with suppress(StopIteration):
                self._serve(factory).send(None)
            return
        for line in self._input:
            if (record := json.loads(line))["type"] == GREETING:
                self._greet(factory, record)
                continue
            self._lines, backend = chain([line], self._input), record["host"][1]
            with off_the_clock():
                import anyio

                anyio.run(anyio.sleep, 0, backend=backend)  # loads the loop
            anyio.run(self._serve, factory, backend=backend)

    def _load(self, spec: str, is_dealer: bool) -> AgentFactory:
        random.seed(0)
        if spec.startswith(PICKLED):
            pickled, digests = pickle.loads(Path(spec.removeprefix(PICKLED)).read_bytes())
            factory = player_for(pickle.loads(pickled), self._game)
            self._note = _unlike_the_original(factory, digests)
            return factory
        with nullcontext() if is_python(spec) else off_the_clock():
            found = (dealer_for if is_dealer else player_for)(spec, self._game)
        assert found
        if found.is_instance:
            raise InputError(f"{spec} is an instance, but each table needs a fresh agent.")
        return found

    async def _serve(self, factory: AgentFactory) -> None:
        for line in self._lines:
            record = json.loads(line)
            if record["type"] in (GREETING, SPOTS):
                (self._greet if record["type"] == GREETING else self._answer_spots)(factory, record)
                continue
            start = self._decoder.message(record)
            seed = record["host"][0]
            _seed_global_chance(seed)
            self._receiver, self._unheard = Receiver(factory.build, seed), start
            try:
                await self._receiver.serve(self, self)
            except BaseException as error:
                with suppress(BaseException):
                    await self._receiver.close()
                self._fail(describe_with_traceback(error), kind_of(error))
            try:
                await self._receiver.close()
            except BaseException as error:
                self._fail(describe_with_traceback(error), kind_of(error))
            self._reply(None)

    async def receive(self) -> tuple[tuple[Message, ...], Question | None] | None:
        """As the agent's inbox. It closes with the table."""
        if self._overhead:
            self._overhead.resume()
        message, self._unheard = self._unheard, None
        if message:
            self._write(STARTED + b"\n")
        elif line := next(self._lines, None):
            message = self._read(line)
        self._steps += 1
        if self._overhead and message:
            self._overhead.pause()
        if isinstance(message, Question):
            self._question = message
            return (), message
        return None if message is None else ((message,), None)

    def send_nowait(self, answer: Answer) -> None:
        """As the agent's outbox."""
        if self._overhead:
            self._overhead.resume()
        value, bets = self._question.accept(answer.value), has_own(self._receiver.agent, "bet")
        self._write(_answer_line(answer.number, value, self.observes, bets))

    def _greet(self, factory: AgentFactory, record: Record) -> None:
        self._place = _shared(record["place_file"])
        self._overhead = record["overhead_file"] and _Overhead(record["overhead_file"])
        self._reply([factory.strategy is not None, self._note or factory.note])

    def _answer_spots(self, factory: AgentFactory, record: Record) -> None:
        """Pitboss reads how far it has got, to time each answer and to place a failure."""
        assert factory.strategy
        if record["seed"]:
            _seed_global_chance(record["seed"])
        words, strategy, sees_rivals = [], factory.strategy, factory.sees_rivals
        try:
            for place, (spot, rivals) in enumerate(spots_in(record)):
                self._place[:] = place.to_bytes(PLACE_BYTES)
                if self._overhead:
                    self._overhead.pause()
                word = strategy(spot, rivals) if sees_rivals else strategy(spot)
                if self._overhead:
                    self._overhead.resume()
                is_a_word = isinstance(word, str) and len(word) < _LONGEST_WORD
                words.append(word if is_a_word else legal_action(word, spot.legal, spot))
        except BaseException as error:
            self._fail(describe_with_traceback(error), kind_of(error))
        self._place[:] = bytes(PLACE_BYTES)
        self._reply(words)

    def _reply(self, value: object) -> None:
        self._write(_line({"number": 0, "value": value}))

    def _write(self, line: bytes) -> None:
        try:
            os.write(self._output, line)
        except OSError:  # Pitboss has gone
            return

    def _decode(self, line: bytes) -> Message | None:
        record = json.loads(line.decode())
        return None if record["type"] == TABLE_CLOSED else self._decoder.message(record)

    def _fail(self, text: str, kind: str = "exception") -> NoReturn:
        sys.stderr.flush()
        error = text if len(text) < 4000 else f"{text[:2000]}...{text[-2000:]}"
        self._write(_line({"error": error, "kind": kind}))
        os._exit(1)

    def _beat(self, bots_thread: int) -> None:
        """As at a table, each message has its own time, and Pitboss's own work is free."""
        steps = 0
        with suppress(OSError):
            while True:
                time.sleep(_BEAT_SECONDS)
                if steps != self._steps or is_off_the_clock(bots_thread):
                    steps = self._steps
                    os.write(self._output, b"\n")


@lru_cache(4096, typed=True)  # True is not a bet of 1
def _answer_line(number: int, value: object, listens: bool, bets: bool) -> bytes:
    return _line({"number": number, "value": value, "listens": listens, "bets": bets})


def _shared(file: str) -> mmap.mmap:
    """A file that Pitboss reads while the bot is at work."""
    with open(file, "r+b") as opened:
        return mmap.mmap(opened.fileno(), 0)


def _line(record: Record) -> bytes:
    return json.dumps(record).encode() + b"\n"


def _seed_global_chance(seed: str) -> None:
    """The process is the bot's alone, so even `random.random()` can be made to repeat."""
    random.seed(seed)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(int(seed[:8], 16))


def _unlike_the_original(factory: AgentFactory, digests: Any) -> str | None:
    from pitboss.runner.bots.sharing import digests_of
    from pitboss.runner.bots.variables import difference

    reason = difference(digests, digests_of(factory))
    return reason and f"{reason}. It played as its module is when freshly imported."


def main(
    spec: str,
    game: Any,
    players: int,
    rules: str,
    limits: list[int],
    is_dealer: bool,
    owns_folder: bool,
) -> None:
    faulthandler.enable(all_threads=False)
    bot_files.folders_are_shared = not owns_folder
    sys.path[:0] = [os.getcwd()] * owns_folder
    kind = resolve_name(game) if isinstance(game, str) else type("Outline", (Game,), game)
    config = GameConfig(kind, players, Rules(rules), limits=Limits(*limits))
    _Host(config).run(spec, is_dealer)
