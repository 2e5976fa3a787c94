"""Finds the bot in a folder that somebody has handed in, or says what to do about the folder."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path

from pitboss.table.errors import InputError

_BOT_FILE = "bot.py"
_TESTS = ("test_*.py", "*_test.py", "conftest.py")
_ARCHIVES = (".zip", ".7z", ".rar", ".tar", ".gz", ".tgz", ".bz2", ".xz")
WINDOWS_PROGRAMS = (".exe", ".com", ".bat", ".cmd")  # in the order in which they are tried
# How a script begins, and a program for Linux, and each kind of program for macOS.
_PROGRAM_MARKS = (b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xce\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
_LIBRARIES = (".so", ".o", ".dylib", ".class")  # which begin as programs do
_MOST_LISTED = 10
_ONE_AT_THE_TOP = "Put the bot at the top of the folder, as bot.py."


class NoBot(InputError):
    """`reason` names no folder above the one that was searched, so it may be published."""

    def __init__(self, folder: str, reason: str) -> None:
        super().__init__(folder, reason)
        self.folder, self.reason = folder, reason

    def __str__(self) -> str:
        return f"{self.folder} gives no bot: {self.reason}"


def bot_in(folder: str, handouts: Sequence[Path] = ()) -> Path:
    """Its bot.py, else its one program named bot, else its only other Python file or program.

    If it holds none of those, the bot may lie in one folder deeper down. A copy of one of the
    `handouts`, such as the file of a contest's rival, is nobody's own bot.
    """
    root = Path(os.path.abspath(os.path.expanduser(folder)))

    def may_be_the_bot(file: Path) -> bool:
        is_a_copy = file.name != _BOT_FILE and any(_is_a_copy(file, it) for it in handouts)
        return _may_be_the_bot(file) and not is_a_copy

    try:
        files = list(_files_in(root, may_be_the_bot))
    except OSError as error:
        raise NoBot(folder, f"it cannot be read: {error.strerror}.") from None
    candidates = list(filter(may_be_the_bot, files))
    if len({file.parent for file in candidates}) > 1:
        several = (
            f"it has files that could be the bot in several folders: {_listed(candidates, root)}."
        )
        raise NoBot(
            folder, f"{several} {_ONE_AT_THE_TOP} If it holds a whole class, give it as the ENTRY."
        )
    named = [file for file in candidates if _is_named_bot(file)]
    likeliest = [file for file in named if file.name.lower() == _BOT_FILE]
    likeliest = likeliest or [file for file in named if not is_python_file(file)] or candidates
    if len(likeliest) > 1:
        several = f"it holds several files that could be the bot: {_listed(likeliest, root)}."
        raise NoBot(folder, f"{several} {_ONE_AT_THE_TOP}")
    if not likeliest or not (is_python_file(likeliest[0]) or is_program(likeliest[0])):
        found = (
            f"it holds no bot of its own, only {_listed(files, root)}" if files else "it is empty"
        )
        raise NoBot(folder, f"{found}. {advice_on(likeliest or files)}")
    return likeliest[0]


def advice_on(files: list[Path]) -> str:
    """What to do about files of which none is a bot."""
    for file in files:
        if is_archive(file):
            return f"Unzip {file.name} first."
        if is_unfinished(file):
            return f"Save the bot in {file.name} as plain Python, in a file whose name ends in .py."
        if _looks_like_a_program(file) and not is_program(file):
            return f"If {file.name} is the bot, make it executable with chmod +x."
    return "Hand in the bot as bot.py, or as a program that starts with #! or is a binary."


def is_skipped(name: str) -> bool:
    """Helpers, and what editors, Python and archivers leave behind, such as __MACOSX."""
    return name.startswith(("_", "."))


def is_test(file: Path) -> bool:
    return any(fnmatch(file.name.lower(), pattern) for pattern in _TESTS)


def is_archive(file: Path) -> bool:
    return file.suffix.lower() in _ARCHIVES


def is_unfinished(file: Path) -> bool:
    """A notebook, or Python that an editor has saved as text."""
    return file.name.lower().endswith((".ipynb", ".py.txt"))


def is_python_file(file: Path) -> bool:
    return file.suffix.lower() == ".py"


def is_program(file: Path) -> bool:
    """Being marked as executable is not enough, since some disks mark every file so."""
    return _looks_like_a_program(file) and os.access(file, os.X_OK)


def _looks_like_a_program(file: Path) -> bool:
    if not os.path.isfile(file) or is_python_file(file) or file.suffix in _LIBRARIES:
        return False
    if os.name == "nt":
        return file.suffix.lower() in WINDOWS_PROGRAMS
    try:
        with file.open("rb") as opened:
            return opened.read(4).startswith(_PROGRAM_MARKS)
    except OSError:
        return False


def _may_be_the_bot(file: Path) -> bool:
    """A script named bot counts even if it may not be run, or its helper would take its place."""
    if is_skipped(file.name):
        return False
    if is_python_file(file):
        return not is_test(file) and file.name != "setup.py"
    return _looks_like_a_program(file) if _is_named_bot(file) else is_program(file)


def _is_a_copy(file: Path, other: Path) -> bool:
    """Whatever its line ends have become."""
    with suppress(OSError):
        return file.name == other.name and file.read_bytes().split() == other.read_bytes().split()
    return False


def _is_named_bot(file: Path) -> bool:
    return file.name.lower().partition(".")[0] == "bot"


def _files_in(folder: Path, may_be_the_bot: Callable[[Path], bool]) -> Iterator[Path]:
    """Its own files, and if none of them may be the bot, those of its subfolders in turn."""
    entries = sorted(it for it in folder.iterdir() if not it.name.startswith("."))
    files = list(filter(os.path.isfile, entries))
    yield from files
    if any(map(may_be_the_bot, files)):
        return
    for entry in entries:
        is_an_environment = os.path.exists(entry / "pyvenv.cfg") or entry.name == "node_modules"
        is_passed = is_skipped(entry.name) or is_an_environment or entry.is_symlink()
        if os.path.isdir(entry) and not is_passed:
            yield from _files_in(entry, may_be_the_bot)


def _listed(files: list[Path], root: Path) -> str:
    names = ", ".join(file.relative_to(root).as_posix() for file in files[:_MOST_LISTED])
    return f"{names} and {len(files) - _MOST_LISTED:,} more" if files[_MOST_LISTED:] else names
