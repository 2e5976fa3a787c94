"""How the command line follows a run. The Python functions pass none of these."""

from collections.abc import Callable
from dataclasses import dataclass

from pitboss.runner.engines.agent_table.live_table import TableObserver
from pitboss.runner.watchdog.stalls import GiveUp


@dataclass(frozen=True)
class Hooks:
    observe: TableObserver | None = None
    give_up: GiveUp | None = None
    progress: Callable[[int, float], None] | None = None  # rounds so far, and the share done
    note: Callable[[str], None] = lambda _text: None
