"""Runs every benchmark, or those named: `python -m benchmarks compiled odds`."""

import importlib
import os
import platform
import sys

PARTS = ("agent_table", "odds", "compiled", "peers")


def main(parts: list[str]) -> None:
    if not set(parts) <= set(PARTS):
        sys.exit(f"Choose among: {', '.join(PARTS)}.")
    print(f"Python {platform.python_version()} on {platform.machine()}, {os.cpu_count()} cores")
    for part in parts or PARTS:
        print(part)
        for figure in importlib.import_module(f"benchmarks.{part}").figures():
            print(figure, flush=True)


main(sys.argv[1:])
