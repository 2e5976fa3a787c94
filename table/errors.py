"""The errors that the rules themselves raise. Each says whose fault it was."""

from typing import Literal

FailureKind = Literal["timeout", "illegal", "exception", "other"]


class InputError(ValueError):
    """A bad option, card list, rule, chart or bot file. Nothing was played."""


class Foul(Exception):
    """What an agent did wrong, worded to follow its name.

    The deed may quote the agent. A `summary`, if there is one, does not, and may be published.
    """

    def __init__(self, deed: str, kind: FailureKind = "illegal", summary: str = "") -> None:
        super().__init__(deed)
        self.kind, self.summary = kind, summary


class PlayerLeft(Exception):
    """A person stood up, which ends the game but is no failure."""


class GameError(InputError):
    """A mistake in a user's game, for which no agent is to blame."""

    partial: object = None  # a contest's standings so far
