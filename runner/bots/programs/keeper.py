"""Runs one bot, and sees that neither it nor anything that it started is left behind.

Usage: keeper.py LIFELINE PROGRAM [ARGUMENT...]

LIFELINE is a pipe whose other end only Pitboss holds. It closes when Pitboss wants the bot gone,
and also when Pitboss dies in any way at all, so nothing rests on Pitboss's last moments. This is a
script that imports nothing of Pitboss, so that it starts in a few milliseconds.
"""

import errno
import os
import select
import signal
import sys

_SET_CHILD_SUBREAPER = 36
SHORTAGES = (errno.EMFILE, errno.ENFILE, errno.EAGAIN, errno.ENOMEM)
NO_ROOM = "The machine is short of room: "
SIGNALLED = 128  # plus the signal's number is the exit status, as in a shell


def descendants(root: int) -> list[int]:
    """Only Linux can tell."""
    children: dict[int, list[int]] = {}
    for pid in filter(str.isdigit, os.listdir("/proc") if sys.platform == "linux" else ()):
        try:
            with open(f"/proc/{pid}/stat", "rb") as stat:
                parent = int(stat.read().rpartition(b")")[2].split()[1])
        except (OSError, IndexError):  # it has just ended
            continue
        children.setdefault(parent, []).append(int(pid))
    family = [root]
    for member in family:  # grows as it is read
        family += children.pop(member, [])
    return family[1:]


def _kill(*targets: int) -> None:
    for target in targets:
        try:  # noqa: SIM105 (contextlib is slow to import)
            os.kill(target, signal.SIGKILL)
        except OSError:
            pass


def _start(command: list[str]) -> int:
    if sys.platform == "linux":  # then even a child that leaves the bot's group falls to us
        import ctypes

        ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    ignored_here = (signal.SIGINT, signal.SIGPIPE, signal.SIGXFSZ)
    try:
        return os.posix_spawnp(command[0], command, os.environ, setpgroup=0, setsigdef=ignored_here)
    except OSError as error:
        text = f"Cannot run {command[0]}: {error.strerror}. Is its #! line right?"
        print(f"{NO_ROOM}{error.strerror}" if error.errno in SHORTAGES else text, file=sys.stderr)
        sys.exit(126)


def _clear_up() -> None:
    try:
        while True:
            if not os.waitpid(-1, os.WNOHANG)[0]:
                _kill(*descendants(os.getpid()))
                os.wait()
    except ChildProcessError:  # none is left
        pass


def _wait_for(bot: int, lifeline: int) -> int:
    """Returns the bot's status. It takes no thread, since each counts against `ulimit -u`."""
    signals, wake_up = os.pipe()
    os.set_blocking(wake_up, False)
    signal.set_wakeup_fd(wake_up, warn_on_full_buffer=False)
    signal.signal(signal.SIGCHLD, lambda *_: None)  # which only ends the wait below
    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
        signal.signal(number, lambda *_: _kill(-bot, bot))
    news = select.poll()
    for pipe in (signals, lifeline):
        news.register(pipe, select.POLLIN)
    while True:
        ended, status = os.waitpid(-1, os.WNOHANG)
        if ended == bot:
            return status
        for pipe, _ in () if ended else news.poll():
            if not os.read(pipe, 1):  # the lifeline has been cut
                news.unregister(lifeline)
                _kill(-bot, bot)


def main() -> None:
    lifeline = int(sys.argv[1])
    os.set_inheritable(lifeline, False)
    bot = _start(sys.argv[2:])
    os.close(1)  # so that Pitboss sees it when the bot closes its output
    status = _wait_for(bot, lifeline)
    _kill(-bot)
    _clear_up()
    code = os.waitstatus_to_exitcode(status)
    os._exit(code if code >= 0 else SIGNALLED - code)


if __name__ == "__main__":
    main()
