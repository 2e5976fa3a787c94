"""Records what the installed Pitboss stores and prints, for later releases to be held to.

To pin a release, run `python -m tests.release.survey NAME` on it and commit the folder it writes.
"""

import contextlib
import json
import shlex
import sys

import pitboss
from tests.support import DATA, run_pitboss

RELEASES = DATA / "release"
RUNS = (
    "--seed 1 --players 4 --format jsonl",
    "play duel --seed 2 --rounds 6 --agent random --dealer chase-ties --format jsonl",
    "play duel --seed 2 --table 3 --shoe 4 --log results --timeout 5 --format jsonl",
    "play casino --seed 3 --cards 'K A 9 Q 2' --agent script:insure --backend trio --format jsonl",
    "simulate showdown --seed 1 --players 2 --rounds 300 --concurrency 5 --format json",
    "simulate duel --seed 1 --tables 3 --shoes 2 --workers 2 --format json",
    "simulate casino --seed 1 --rounds 900 --rules '2D ENHC LS 6:5' --bankroll 50 --format json",
    "simulate casino --seed 1 --rounds 900 --agent hilo:1,2,4 --agent random --format json",
    "simulate casino --seed 1 --rounds 1e6 --agent hilo --engine compiled --bankroll 900 "
    "--format json",
    "compare duel --seed 1 --rounds 600 --agent stand-on:16 --agent stand-on:15 --format json",
    "compare casino --seed 1 --table 2 --shoe 2 --penetration 0.5 --agent basic "
    "--agent stand-on:17 --format json",
    "odds duel --agent stand-on:15 --dealer chase-ties --format json",
    "odds casino --rules '2D ENHC LS 6:5' --format json",
    "odds casino --rules '2D ENHC LS 6:5' --agent basic --format json",
    "odds casino --rules '1D LS' --hand '8 8' --upcard A --seen '5 K' --format json",
    "simulate casino --seed 1 --rounds 900 --agent zen:0=1,4=8 --limits 1-6 --remove-luck "
    "--format json",
    "compare duel --seed 1 --rounds 600 --agent stand-on:16 --agent random --remove-luck "
    "--format json",
    "grade casino --seed 1 --agent stand-on:17 --decisions 12 --format json",
    "grade duel --seed 1 --agent stand-on:12 --rounds 8 --counting --format json",
    "tournament duel stand-on:12 stand-on:17 script:double --seed 1 --rounds 200 --format json",
    "tournament casino basic hilo random --seed 1 --rounds 200 --format json",
    "tournament showdown stand-on:12 stand-on:17 random script:double --seed 1 --rounds 90 "
    "--format json",
    "indices ko --rules 2D --top 5 --format json",
    "bets hilo --seed 1 --rounds 1e6 --spread 1-8 --sit-out --unit 25 --bankroll 20000 --hours 40 "
    "--format json",
)
SAVED_CHART = "chart basic --rules '2D ENHC LS 6:5' --format csv"
SAVED_GAME = "play casino --seed 5 --rounds 40 --agent hilo --agent random --format jsonl"
SAVED_COUNTER = "indices zen --rules 2D --top 12 --save"
SAVED_GRADE = "grade casino --seed 4 --agent random --decisions 30 --save"
# The commands that open those last two files.
OPENED = (
    "simulate casino --agent counter.toml --rules 2D --seed 1 --rounds 900 --format json",
    "grade graded.jsonl --format json",
)


def records_in(line, out):
    return [*map(json.loads, out.splitlines())] if line.endswith("jsonl") else [json.loads(out)]


def printed(line):
    status, out, err = run_pitboss(*shlex.split(line))
    assert status == 0, err
    return out


def write_pins(folder):
    folder.mkdir()
    (folder / "chart.csv").write_text(printed(SAVED_CHART))
    (folder / "game.jsonl").write_text(printed(SAVED_GAME))
    (folder / "names.txt").write_text("\n".join(sorted(pitboss.__all__)) + "\n")
    with contextlib.chdir(folder):  # so that no pin holds a path
        printed(f"{SAVED_COUNTER} counter.toml")
        printed(f"{SAVED_GRADE} graded.jsonl")
        runs = {line: records_in(line, printed(line)) for line in (*RUNS, *OPENED)}
    lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in runs.items())
    (folder / "runs.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    write_pins(RELEASES / sys.argv[1])
