"""Runs every benchmark, or those named: `python -m benchmarks compiled odds`."""

import argparse
import importlib
import os
import platform

from benchmarks import revision

PARTS = (
    "agent_table",
    "odds",
    "compiled",
    "judging",
    "many_tables",
    "showdown",
    "counting",
    "peers",
    "programs",
    "tournaments",
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"among {', '.join(PARTS)}")
    parser.add_argument(
        "--against", metavar="REVISION", help="compare with it; a part is then how a row begins"
    )
    given = parser.parse_args()
    if not given.against and not set(given.parts) <= set(PARTS):
        parser.error(f"choose among: {', '.join(PARTS)}")
    print(f"Python {platform.python_version()} on {platform.machine()}, {os.cpu_count()} cores")
    if given.against:
        print(f"times as fast as {given.against}")
        for figure in revision.figures(given.against, given.parts):
            print(figure, flush=True)
        return
    for part in given.parts or PARTS:
        print(part)
        for figure in importlib.import_module(f"benchmarks.{part}").figures():
            print(figure, flush=True)


main()
