"""What a counter's SPEC says beside its play: the rules it was made for, and what may surprise."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from pitboss.agents.counting.count import Count
from pitboss.runner.bots.factory import text_of
from pitboss.runner.bots.programs.seat import EXEC, HOSTED
from pitboss.table.errors import InputError
from pitboss.table.rules import Rules

if TYPE_CHECKING:
    from pitboss.agents.counting.files import CounterFile


def counter_path(spec: object) -> str | None:
    """The counter file that the SPEC plays, if it plays one."""
    text = text_of(spec) or ""
    is_file = text.lower().endswith(".toml") and not text.startswith(EXEC)
    return text.removeprefix(HOSTED) if is_file else None


def saved_rules(specs: Iterable[object]) -> Rules | None:
    """The rules that the counter files among them were made for, if any says."""
    paths = filter(None, map(counter_path, specs))
    files = {rules: path for path in paths if (rules := _read(path).rules)}
    if len(files) > 1:
        each = ", and ".join(f"{path} is for {rules}" for rules, path in files.items())
        raise InputError(f"The counter files disagree: {each}. Choose the game with --rules.")
    return next(iter(files), None)


def counter_notes(spec: object, rules: Rules) -> list[str]:
    """For a SPEC that is to be played under these rules. One that is no counter has none."""
    if isinstance(spec, Count):
        return _unbalanced(spec, "A Count", rules)
    if (path := counter_path(spec)) is None:
        return []
    file = _read(path)
    notes = _unbalanced(file.count, path, rules)
    if file.is_empty:
        notes.append(f"{path} says nothing of how to count, so it plays as hilo.")
    if file.rules not in (None, rules):
        notes.append(
            f"{path} was made for {file.rules}, but this game is {rules}. It is played as it "
            "stands, with the starting count, indices and bets that it has."
        )
    return notes


def _unbalanced(count: Count, name: str, rules: Rules) -> list[str]:
    from pitboss.agents.counting.defaults import scale_for

    imbalance = scale_for(count, rules.decks).imbalance
    if count.count or not count.tags or not imbalance:
        return []
    return [
        f"{name} has unbalanced tags, which sum to {imbalance:+g} over a deck, so it is played as "
        "a running count. A card that is not named counts 0. If that is meant, add "
        'count = "running".'
    ]


def _read(path: str) -> "CounterFile":
    from pitboss.agents.counting.files import read_counter_file  # only a counter needs to load it

    return read_counter_file(path)
