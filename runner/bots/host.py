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
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import lru_cache
from itertools import chain
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NoReturn

from pitboss import bot_files
from pitboss.authorship import place_of
from pitboss.runner.bots.chance import borrowed_chance, digest_of, seed_chance
from pitboss.runner.bots.factory import AgentFactory
from pitboss.runner.bots.programs.command import PICKLED
from pitboss.runner.bots.programs.keeper import NO_ROOM
from pitboss.runner.bots.programs.timesheet import Timekeeper
from pitboss.runner.bots.programs.wire import (
    GREETING,
    PLACE_BYTES,
    SPOTS,
    STARTED,
    TABLE_CLOSED,
    Decoder,
)
from pitboss.runner.bots.seated import SeatedAgent, has_own
from pitboss.runner.bots.specs import dealer_for, is_python, player_for, python_parts
from pitboss.runner.bots.userfiles import file_named
from pitboss.runner.caller import describe_with_traceback
from pitboss.table.context import is_off_the_clock, off_the_clock
from pitboss.table.errors import Foul, InputError
from pitboss.table.failures import kind_of
from pitboss.table.games.game import Game, GameConfig
from pitboss.table.messages import Message, ShoeStarted
from pitboss.table.money import Limits
from pitboss.table.questions import Question
from pitboss.table.records import Record
from pitboss.table.rules import Rules
from pitboss.table.spots import legal_action

_BEAT_SECONDS = 0.05
_LONGEST_WORD = 20


class _Host:
    _bots_time: AbstractContextManager[None] = nullcontext()  # until there is a budget to keep

    def __init__(self, game: GameConfig) -> None:
        # The pipes move out of the bot's way. It may then print, or read, in any manner.
        self._input = os.fdopen(os.dup(0), "rb")
        self._output = os.dup(1)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        self._game = game
        self._decoder = Decoder(game.scoring)
        self._read = lru_cache(2048)(self._decode)
        self._steps = 0
        self._own_file: Path | None = None
        self._is_a_fork = False
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._mark_as_a_fork)
        beat = threading.Thread(target=self._beat, args=(threading.get_ident(),), daemon=True)
        try:
            beat.start()
        except RuntimeError as error:
            sys.exit(f"{NO_ROOM}{error}")

    def run(self, spec: str, is_dealer: bool) -> None:
        try:
            factory = self._load(spec, is_dealer)
        except BaseException as error:
            self._fail_to_load(error)
        self._leave_if_a_fork()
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
        bot = spec
        if spec.startswith(PICKLED):
            bot = pickle.loads(Path(spec.removeprefix(PICKLED)).read_bytes())
        elif is_python(spec) and (parts := python_parts(spec)):
            self._own_file = file_named(parts[0])
        with nullcontext() if is_python(spec) else off_the_clock():
            found = dealer_for(bot, self._game) if is_dealer else player_for(bot, self._game)
        assert found
        if found.is_instance:
            raise InputError(f"{spec} is an instance, but each table needs a fresh agent.")
        return found

    async def _serve(self, factory: AgentFactory) -> None:
        for line in self._lines:
            record = json.loads(line)
            if record["type"] == GREETING:
                self._greet(factory, record)
            elif record["type"] == SPOTS:
                self._answer_spots(factory, record)
            else:
                await self._play_a_table(factory, record)

    async def _play_a_table(self, factory: AgentFactory, first: Record) -> None:
        seed = first["host"][0]
        seed_chance(seed)
        seated = SeatedAgent(factory.name, factory.build, seed)
        try:
            try:
                with self._bots_time:
                    seated.sit_down()
                self._write(STARTED + b"\n")
                message: Message | None = self._decoder.message(first)
                while message:
                    await self._pass_on(message, seated)
                    message = self._read(next(self._lines, None))
            except BaseException:
                with suppress(BaseException):  # the first failure is the one to report
                    await seated.leave()
                raise
            self._steps += 1
            with self._bots_time:
                await seated.leave()
        except BaseException as error:
            self._fail_in_play(error)
        self._reply(None)

    async def _pass_on(self, message: Message, seated: SeatedAgent) -> None:
        self._steps += 1
        if type(message) is ShoeStarted and message.origin != "discards":
            seated.start_shoe(message.shoe)
        answer = None
        with self._bots_time:
            if isinstance(message, Question):
                answer = await seated.answer(message)
            elif seated.listens:
                await seated.hear(message)
            self._leave_if_a_fork()
        if answer and isinstance(message, Question):
            value, bets = self._game.accept(message, answer.value), has_own(seated.agent, "bet")
            self._write(_answer_line(answer.number, value, seated.listens, bets))

    def _greet(self, factory: AgentFactory, record: Record) -> None:
        """Say whether the bot is a function, and name any variable that is not as the caller's."""
        self._place = _shared(record["place_file"])
        if record["timesheet"]:
            self._bots_time = Timekeeper(_shared(record["timesheet"]))
        change = None
        if checksums := record["checksums"]:
            from pitboss.runner.bots.checksum import first_change, scopes_named

            change = first_change(checksums, scopes_named(checksums))
        self._reply([factory.strategy is not None, change])

    def _answer_spots(self, factory: AgentFactory, record: Record) -> None:
        """Pitboss reads how far it has got, to time each answer and to place a failure."""
        assert factory.strategy
        if record["seed"]:
            seed_chance(record["seed"])
        words, strategy, sees_rivals = [], factory.strategy, factory.sees_rivals
        try:
            for place, (spot, rivals) in enumerate(self._decoder.spots(record)):
                self._place[:] = place.to_bytes(PLACE_BYTES)
                with self._bots_time:
                    word = strategy(spot, rivals) if sees_rivals else strategy(spot)
                    self._leave_if_a_fork()
                is_a_word = isinstance(word, str) and len(word) < _LONGEST_WORD
                words.append(word if is_a_word else legal_action(word, spot.legal, spot))
        except BaseException as error:
            self._fail_in_play(error)
        self._place[:] = bytes(PLACE_BYTES)
        self._reply(words)

    def _reply(self, value: object) -> None:
        self._write(_line({"number": 0, "value": value}))

    def _mark_as_a_fork(self) -> None:
        self._is_a_fork = True

    def _leave_if_a_fork(self) -> None:
        """A copy that the bot has forked may work for it, but must not come back to answer too."""
        if self._is_a_fork:
            os._exit(0)

    def _write(self, line: bytes) -> None:
        self._leave_if_a_fork()
        try:
            os.write(self._output, line)
        except OSError:  # Pitboss has gone
            return

    def _decode(self, line: bytes | None) -> Message | None:
        """None once the table has closed."""
        record = line and json.loads(line)
        return (
            None if not record or record["type"] == TABLE_CLOSED else self._decoder.message(record)
        )

    def _fail_to_load(self, error: BaseException) -> NoReturn:
        if isinstance(error, InputError):  # which has worded its cause already
            text, cause = str(error), error.__cause__
        else:
            text, cause = describe_with_traceback(error), error
        summary = f"failed to load: it {self._summary_of(cause)}" if cause else "failed to load."
        self._fail(f"failed to load: {text}", "exception", summary)

    def _fail_in_play(self, error: BaseException) -> NoReturn:
        summary = "" if isinstance(error, Foul) else self._summary_of(error)
        self._fail(describe_with_traceback(error), kind_of(error), summary)

    def _summary_of(self, error: BaseException) -> str:
        place = place_of(error, self._own_file)
        where = f" on line {place[1]} of {os.path.basename(place[0])}" if place else ""
        return f"raised {type(error).__name__}{where}."

    def _fail(self, text: str, kind: str, summary: str) -> NoReturn:
        sys.stderr.flush()
        error = text if len(text) < 4000 else f"{text[:2000]}...{text[-2000:]}"
        self._write(_line({"error": error, "kind": kind, "summary": summary}))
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
    if owns_folder:
        sys.path.insert(0, os.getcwd())
    kind = resolve_name(game) if isinstance(game, str) else type("Outline", (Game,), game)
    config = GameConfig(kind, players, Rules(rules), limits=Limits(*limits))
    with borrowed_chance():
        seed_chance(digest_of("host"))
        _Host(config).run(spec, is_dealer)
