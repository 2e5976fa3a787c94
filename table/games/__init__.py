"""The rules of each game, as generators that do no I/O."""

from pitboss.table.games.casino import Casino
from pitboss.table.games.duel import Duel
from pitboss.table.games.game import Game
from pitboss.table.games.showdown import Showdown

GAMES: dict[str, type[Game]] = {game.name: game for game in (Showdown, Duel, Casino)}
