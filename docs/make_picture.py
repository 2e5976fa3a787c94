"""Draws the README's picture from what the command really prints."""

import io
import os
import re
import subprocess
import sys
from pathlib import Path

from rich.console import Console
from rich.text import Text

ARGUMENTS = ["--players", "2", "--seed", "1"]
PICTURE = Path(__file__).with_name("console.svg")


def picture() -> str:
    terminal = {"FORCE_COLOR": "1", "NO_COLOR": "", "TERM": "xterm-256color", "PYTHONUTF8": "1"}
    line = [sys.executable, "-m", "pitboss", *ARGUMENTS]
    printed = subprocess.check_output(line, env=os.environ | terminal, stderr=subprocess.STDOUT)
    console = Console(record=True, width=80, file=io.StringIO())
    console.print(Text(f"$ pitboss {' '.join(ARGUMENTS)}"))
    console.print(Text.from_ansi(printed.decode().rstrip()))
    svg = console.export_svg(title="pitboss", unique_id="pitboss")
    return re.sub(r"\s*@font-face \{.*?\}", "", svg, flags=re.DOTALL)  # fetch no fonts


if __name__ == "__main__":
    PICTURE.write_text(picture(), encoding="utf-8")
