"""What the compiled engine can play."""

from importlib import import_module

from pitboss.runner.bots.playbooks import obstacle, refusal
from pitboss.runner.checks import is_installed
from pitboss.runner.judges import refuse_unknown_odds
from pitboss.runner.simulation.table_config import TableConfig
from pitboss.table.rules import refuse_unlisted

_RULES = (
    "1D 2D 3D 4D 5D 6D 7D 8D S17 H17 DAS NDAS DA2 D9 D10 NS LS ES10 ES SPL0 SPL1 SPL2 SPL3 "
    "NRSA RSA NHSA HSA PEEK ENHC NOBO OBO 3:2 6:5 1:1 7:5 2:1"
)


def can_compile() -> bool:
    """This loads numba."""
    return is_installed("numba") and not import_module("numba").config.DISABLE_JIT


def refuse_uncompilable(config: TableConfig) -> None:
    refuse_unknown_odds(config.game, "The compiled engine")
    refuse_unlisted(config.game.rules, _RULES, "The compiled engine")
    for factory in config.factories:
        if reason := obstacle(factory):
            raise refusal(factory, reason)
