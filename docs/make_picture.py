"""Draws the README's picture with the code that draws `--watch`."""

import io
import re
from pathlib import Path

from rich.console import Console
from rich.text import Text

from pitboss import Turn, play
from pitboss.runner.cli.watch import drawing
from pitboss.runner.cli.watch.scene import Scene
from pitboss.table.games.casino import Casino
from pitboss.table.games.game import GameConfig

SEED, WIDTH = 3, 80
NAMES = {0: "house", 1: "hilo", 2: "basic", 3: "basic"}
COMMAND = f"pitboss play casino --agent hilo --players 3 --watch --seed {SEED}"
PICTURE = Path(__file__).with_name("watch.svg")


def picture() -> str:
    """The first round, at the last seat's turn."""
    scene = Scene(1, GameConfig(Casino, len(NAMES) - 1), NAMES)
    for message in play("casino", agents=["hilo"], players=3, seed=SEED, rounds=1).messages:
        scene.follow(message)
        if isinstance(message, Turn) and message.seat == 3:
            break
    console = Console(record=True, width=WIDTH, file=io.StringIO())
    for line in (
        Text(f"$ {COMMAND}"),
        *drawing.seat_lines(scene, WIDTH, 18),
        drawing.rule("Messages", WIDTH),
        *drawing.message_lines(scene, 5),
    ):
        console.print(drawing.fitted(line, WIDTH))
    svg = console.export_svg(title="pitboss", unique_id="pitboss")
    return re.sub(r"\s*@font-face \{.*?\}", "", svg, flags=re.DOTALL)  # fetch no fonts


if __name__ == "__main__":
    PICTURE.write_text(picture(), encoding="utf-8")
