"""The process behind `hosted:SPEC`: it loads one bot, and answers for it as any program would.

Beyond the protocol, it writes {"error": ...} as its last line if the bot fails, confirms the end
of each table, and writes an empty line when the bot's time is to start anew. Its answers say
whether the bot `listens` and `bets`. Most do neither, and are much quicker without those messages.
"""

import faulthandler
import json
import os
import pickle
import random
import sys
import threading
import time
from contextlib import nullcontext, suppress
from functools import lru_cache
from itertools import chain
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NoReturn

from pitboss.agents.receiver import Receiver, has_own
from pitboss.authorship import user_traceback
from pitboss.runner.bots.factory import AgentFactory
from pitboss.runner.bots.programs.command import PICKLED
from pitboss.runner.bots.programs.wire import TABLE_CLOSED, Decoder
from pitboss.runner.bots.specs import dealer_for, is_python, player_for
from pitboss.table.context import is_off_the_clock, off_the_clock
from pitboss.table.errors import InputError
from pitboss.table.failures import describe_failure, kind_of
from pitboss.table.games.game import Game, GameConfig
from pitboss.table.messages import Answer, Message, Question
from pitboss.table.money import Limits
from pitboss.table.records import Record
from pitboss.table.rules import Rules

_BEAT_SECONDS = 0.05


class _Host:
    heard, observes = 0, True
    _unheard: Message | None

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
            self._fail(f"failed to load: {error if is_worded else _worded(error)}")
        if not (first := self._input.readline()):
            return
        self._lines = chain([first], self._input)
        if factory.strategy:  # it never waits, so it needs no event loop
            with suppress(StopIteration):
                self._serve(factory).send(None)
            return
        with off_the_clock():
            import anyio

            backend = json.loads(first)["host"][1]
            anyio.run(anyio.sleep, 0, backend=backend)  # loads the loop
        anyio.run(self._serve, factory, backend=backend)

    def _load(self, spec: str, is_dealer: bool) -> AgentFactory:
        random.seed(0)
        if spec.startswith(PICKLED):
            bot = pickle.loads(Path(spec.removeprefix(PICKLED)).read_bytes())
            return player_for(bot, self._game)
        with nullcontext() if is_python(spec) else off_the_clock():
            factory = (dealer_for if is_dealer else player_for)(spec, self._game)
        assert factory
        if factory.is_instance:
            raise InputError(f"{spec} is an instance, but each table needs a fresh agent.")
        return factory

    async def _serve(self, factory: AgentFactory) -> None:
        for line in self._lines:
            start, record = self._read(line)
            assert start
            seed = record["host"][0]
            _seed_global_chance(seed)
            self._receiver, self._unheard = Receiver(factory.build, seed), start
            try:
                await self._receiver.serve(self, self)
            except BaseException as error:
                with suppress(BaseException):
                    await self._receiver.close()
                self._fail(_worded(error), kind_of(error))
            try:
                await self._receiver.close()
            except BaseException as error:
                self._fail(_worded(error), kind_of(error))
            self._write(_line({"number": 0, "value": None}))

    async def receive(self) -> tuple[tuple[Message, ...], Question | None] | None:
        """As the agent's inbox. It closes with the table."""
        message, self._unheard = self._unheard, None
        if message is None and (line := next(self._lines, None)):
            message, _ = self._read(line)
        self._steps += 1
        if isinstance(message, Question):
            self._question = message
            return (), message
        return None if message is None else ((message,), None)

    def send_nowait(self, answer: Answer) -> None:
        """As the agent's outbox."""
        value, bets = self._question.accept(answer.value), has_own(self._receiver.agent, "bet")
        self._write(_answer_line(answer.number, value, self.observes, bets))

    def _write(self, line: bytes) -> None:
        with suppress(OSError):  # Pitboss has gone
            os.write(self._output, line)

    def _decode(self, line: bytes) -> tuple[Message | None, Record]:
        record = json.loads(line.decode())
        return None if record["type"] == TABLE_CLOSED else self._decoder.message(record), record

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


def _line(record: Record) -> bytes:
    return json.dumps(record).encode() + b"\n"


def _seed_global_chance(seed: str) -> None:
    """The process is the bot's alone, so even `random.random()` can be made to repeat."""
    random.seed(seed)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(int(seed[:8], 16))


def _worded(error: BaseException) -> str:
    return f"{describe_failure(error)}\n{user_traceback(error)}".rstrip()


def main(
    spec: str, game: Any, players: int, rules: str, limits: list[int], is_dealer: bool
) -> None:
    faulthandler.enable(all_threads=False)
    kind = resolve_name(game) if isinstance(game, str) else type("Outline", (Game,), game)
    config = GameConfig(kind, players, Rules(rules), limits=Limits(*limits))
    _Host(config).run(spec, is_dealer)
