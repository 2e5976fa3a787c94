"""What many tests share."""

import ctypes
import json
import os
import re
import shlex
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import strategies as st

from pitboss.table.rules import CHOICES

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"
CASES = json.loads((DATA / "cases.json").read_text())
REFERENCE = json.loads((DATA / "reference.json").read_text())
BOTS = str(ROOT / "tests" / "bots.py")
COMMAND = [sys.executable, "-m", "pitboss"]
PATIENCE = 120  # seconds after which a test counts as hung

IS_WINDOWS = os.name == "nt"
IS_WINE = IS_WINDOWS and hasattr(ctypes.CDLL("ntdll"), "wine_get_version")


def not_on_windows(reason):
    return pytest.mark.skipif(IS_WINDOWS, reason=reason)


def not_under_wine(reason):
    return pytest.mark.skipif(IS_WINE, reason=reason)


needs_trio = not_under_wine("trio does not run under Wine")
needs_sigterm = not_on_windows("Windows cannot send SIGTERM to another process")
seeds = st.integers(0, 2**64 - 1)


def _as_rules(tokens):
    return " ".join(tokens).replace("PEEK", "ENHC" if {"ES", "ES10", "OBO"} & {*tokens} else "PEEK")


# Every token is drawn, so a new rule is tested on both engines without a word here.
rule_sets = st.tuples(*(st.sampled_from([*tokens]) for tokens in CHOICES.values())).map(_as_rules)


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


def words_of(line):
    """Of a command line. On Windows, a backslash escapes nothing but a double quote."""
    if IS_WINDOWS:
        parts = re.findall(r"""'[^']*'|"(?:\\"|[^"])*"|.""", line, re.DOTALL)
        line = "".join(it if it[0] == "'" else re.sub(r'\\(?!")', r"\\\\", it) for it in parts)
    return shlex.split(line)


def run_program(*words, typed="", cwd=None, **environment):
    """Run a command line in a process of its own."""
    done = subprocess.run(
        list(map(str, words)),
        input=typed,
        cwd=cwd,
        env=os.environ | environment,
        capture_output=True,
        encoding="utf-8",
        timeout=PATIENCE,
    )
    return Outcome(done.returncode, done.stdout, done.stderr)


def run_pitboss(*arguments, **settings):
    return run_program(*COMMAND, *arguments, **settings)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def agrees(estimate, truth, slack=0.0):
    """Whether the truth is within about four standard errors."""
    return abs(estimate.value - truth) <= 2 * estimate.margin + slack
