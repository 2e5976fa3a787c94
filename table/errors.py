"""The errors that the rules themselves raise. Each says whose fault it was."""


class InputError(ValueError):
    """A bad option, card list, rule, chart or bot file. Nothing was played."""


class Foul(Exception):
    """What an agent did wrong, worded to follow its name."""


class PlayerLeft(Exception):
    """A person stood up, which ends the game but is no failure."""


class GameError(InputError):
    """A mistake in a user's game, for which no agent is to blame."""
