"""Plays a compiled job in threads, which the kernels allow by releasing the interpreter's lock."""

import threading
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from functools import partial

from pitboss.runner.engines.compiled.engine import CompiledEngine
from pitboss.runner.engines.compiled.tables import CompiledTables
from pitboss.runner.engines.job import Job, Scoreboard
from pitboss.runner.hooks import Hooks


def play_in_threads(
    job: Job, arrays: CompiledTables, threads: int, board: Scoreboard, hooks: Hooks
) -> None:
    engines = [
        CompiledEngine(arrays, job.only(batch), partial(board.post, index), hooks)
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

    threading.Thread(target=load, name="compiler", daemon=True).start()
    while wait([loaded], 0.1).not_done:  # in steps, or Windows would hold back Ctrl-C
        pass
    loaded.result()
