"""Installs Pitboss as users do, into clean environments, and plays from a folder of their own."""

import shutil
import subprocess
import sys
import tempfile
import venv
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDERS = ("agents", "runner", "table")
USERS_AGENTS = "def timid(spot):\n    return 'hit' if spot.total < 12 else 'stand'\n"


def run(*words: object, cwd: Path) -> str:
    done = subprocess.run(list(map(str, words)), cwd=cwd, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, words))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def snapshot(source: Path) -> None:
    """Commit the working tree to a new repository, with no build leftovers to hide a fault."""
    for name in run("git", "ls-files", "-co", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).exists():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, source / name, follow_symlinks=False)
    identity = ("-c", "user.name=CI", "-c", "user.email=ci@example.invalid")
    for command in (("init",), ("add", "."), (*identity, "commit", "--no-gpg-sign", "-m", "All")):
        run("git", *command, cwd=source)


def check_contents(wheel: Path) -> None:
    """A subpackage that pyproject.toml does not list would silently drop out."""
    sources = (
        f for top in FOLDERS for kind in ("*.py", "*.html") for f in (ROOT / top).rglob(kind)
    )
    wanted = {f"pitboss/{file.relative_to(ROOT).as_posix()}" for file in sources}
    wanted |= {f"pitboss/{file.name}" for file in ROOT.glob("pitboss/*.py")}
    wanted |= {"pitboss/py.typed", "pitboss/__init__.pyi"}
    with zipfile.ZipFile(wheel) as archive:
        names = set(archive.namelist())
    if faults := (wanted - names) | {name for name in names if not name.startswith("pitboss")}:
        sys.exit(f"Missing from the wheel, or astray in it: {sorted(faults)}")


def check_plays(requirement: object, home: Path) -> None:
    venv.create(home / "env", with_pip=True)
    programs = home / "env" / ("Scripts" if sys.platform == "win32" else "bin")
    (home / "agents.py").write_text(USERS_AGENTS)
    run(programs / "pip", "install", requirement, cwd=home)
    for line, expected in (
        ("pitboss --seed 1 --agent agents.py:timid", "Winner"),
        ("python -m pitboss play duel --agent agents:timid", "Player Success"),
        ("pitboss simulate casino --agent agents:timid --rounds 500 --workers 2", "Edge"),
    ):
        program, *arguments = line.split()
        if expected not in run(programs / program, *arguments, cwd=home):
            sys.exit(f"{line} did not print {expected!r}.")
    print(f"Installed and played: {requirement}")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        snapshot(scratch / "source")
        run(sys.executable, "-m", "build", "--outdir", scratch, "source", cwd=scratch)
        (wheel,) = scratch.glob("*.whl")
        check_contents(wheel)
        check_plays(wheel, scratch / "from-wheel")
        check_plays(f"git+{(scratch / 'source').as_uri()}", scratch / "from-git")


main()
