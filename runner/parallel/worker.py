"""A worker process: orders come on standard input, and events go back on standard output."""

import io
import os
import pickle
import sys
import threading
from functools import partial
from typing import Any, NoReturn

from pitboss.runner.engines.job import Engine
from pitboss.runner.hooks import Hooks
from pitboss.runner.parallel.packing import NeedsThisProcess
from pitboss.table.coordination.clock import off_the_clock
from pitboss.table.failures import RunError, WorkerError, describe_failure

_NO_TERMINAL = "A bot reached breakpoint() in a worker, which has no terminal. Use --workers 1."


class _Line(io.RawIOBase):
    """The line to the parent. Under `sys.stdout` it also carries what bots print."""

    def __init__(self) -> None:
        self._pipe = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)  # nothing else may write among the events
        self._lock = threading.Lock()
        self.stdout = io.TextIOWrapper(
            io.BufferedWriter(self), "utf-8", "backslashreplace", "\n", line_buffering=True
        )

    def send(self, kind: str, content: object) -> None:
        event = pickle.dumps((kind, content))
        try:
            with off_the_clock(), self._lock:
                self._pipe.write(event)
                self._pipe.flush()
        except OSError:  # the parent is gone
            os._exit(1)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def write(self, data: Any) -> int:
        self.send("print", bytes(data).decode(errors="replace"))
        return len(data)

    def end(self, ending: BaseException | None) -> None:
        self.stdout.flush()
        self.send("ended", ending)

    def give_up(self, ending: BaseException) -> NoReturn:
        self.end(ending)
        os._exit(1)


def main() -> None:
    line = _Line()
    pickled, batch, logs = pickle.load(sys.stdin.buffer)
    orders = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    sys.stdout = line.stdout
    sys.breakpointhook = lambda *_, **__: line.give_up(NeedsThisProcess(_NO_TERMINAL))
    try:
        job, new_engine = pickled.open(batch)
    except Exception as error:
        line.give_up(
            WorkerError(f"A worker could not load the agents: it {describe_failure(error)}")
        )
    observe = (lambda *event: line.send("message", event)) if logs else None
    engine = new_engine(job, partial(line.send, "tally"), Hooks(observe, line.give_up))
    threading.Thread(target=_stop_when_closed, args=(orders, engine), daemon=True).start()
    try:
        engine.play()
    except (RunError, KeyboardInterrupt) as ending:
        line.end(ending)
    else:
        line.end(None)


def _stop_when_closed(orders: int, engine: Engine) -> None:
    os.read(orders, 1)
    engine.stop(KeyboardInterrupt())
