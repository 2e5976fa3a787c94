"""Runs one bot, and sees that neither it nor anything that it started is left behind.

Usage: keeper.py LIFELINE PROGRAM [ARGUMENT...]

LIFELINE is a pipe whose other end only Pitboss holds. It closes when Pitboss wants the bot gone,
and also when Pitboss dies in any way at all, so nothing rests on Pitboss's last moments. This is a
script that imports nothing of Pitboss, so that it starts in a few milliseconds.
"""

import errno
import os
import signal
import sys
import threading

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


def main() -> None:
    lifeline = int(sys.argv[1])
    os.set_inheritable(lifeline, False)
    bot = _start(sys.argv[2:])
    os.close(1)  # so that Pitboss sees it when the bot closes its output

    def when_the_line_is_cut() -> None:
        os.read(lifeline, 1)
        _kill(-bot, bot)

    threading.Thread(target=when_the_line_is_cut, daemon=True).start()
    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
        signal.signal(number, lambda *_: _kill(-bot, bot))
    ended = status = 0
    while ended != bot:
        ended, status = os.wait()
    _kill(-bot)
    _clear_up()
    code = os.waitstatus_to_exitcode(status)
    os._exit(code if code >= 0 else SIGNALLED - code)


if __name__ == "__main__":
    main()
