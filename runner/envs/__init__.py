"""Gymnasium and PettingZoo environments. Importing this registers the Gymnasium ones."""

from pitboss.runner.checks import install_hint

try:
    import gymnasium

    from pitboss.runner.envs.aec import BlackjackAECEnv
except ImportError as error:
    raise ImportError(f"The environments need {error.name}. {install_hint('rl')}") from None

__all__ = ["aec_env"]

aec_env = BlackjackAECEnv

for _game in ("duel", "casino"):
    gymnasium.register(
        f"pitboss/{_game.title()}-v0",
        "pitboss.runner.envs.single:BlackjackEnv",
        kwargs={"game": _game},
    )
