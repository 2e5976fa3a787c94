"""The rules of each game, and the croupiers that deal them."""

from pitboss.table.games.casino import Casino, CasinoCroupier, LeavingCroupier
from pitboss.table.games.croupier import Announce, Croupier
from pitboss.table.games.dealing import GameCroupier
from pitboss.table.games.duel import Duel
from pitboss.table.games.game import Game, GameConfig
from pitboss.table.games.showdown import Showdown

GAMES: dict[str, type[Game]] = {game.name: game for game in (Showdown, Duel, Casino)}


def new_croupier(config: GameConfig, announce: Announce) -> Croupier:
    if not config.is_built_in:
        from pitboss.table.games.checking import CheckedCroupier

        return CheckedCroupier(config, announce)
    if config.leaves:
        return LeavingCroupier(config, announce)
    return (CasinoCroupier if config.has_bets else GameCroupier)(config, announce)
