"""How each bot tends to play showdown, which sharpens the measure of its luck."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from pitboss.runner.contest.entrants import Entrant
from pitboss.runner.contest.tables import Observer
from pitboss.runner.judges import judge_of
from pitboss.table.games.game import GameConfig
from pitboss.table.luck import Yardstick
from pitboss.table.messages import Message
from pitboss.table.questions import Answer, Turn

ROUNDS_TO_SHOW_A_STYLE = 100
_MOST_DECISIONS = 1_000


class Styles:
    """A yardstick is fair whatever styles it assumes, if they come from earlier rounds."""

    def __init__(self, game: GameConfig) -> None:
        self._judge = judge_of(game, "Luck")(game, None)
        self._decisions: dict[Entrant, list[tuple[Turn, Answer]]] = defaultdict(list)
        self._found: dict[Entrant, object] = {}

    @classmethod
    def of(cls, game: GameConfig) -> "Styles | None":
        """None for a game in which they are of no use."""
        return cls(game) if game.is_built_in and not game.has_dealer else None

    def observer(self, seats: Mapping[int, Entrant]) -> Observer:
        """For one table, at which these bots are to show their styles."""
        turns: dict[int, Turn] = {}

        def observe(message: Message) -> None:
            if isinstance(message, Turn):
                turns[message.seat] = message
            elif isinstance(message, Answer) and (bot := seats.get(message.seat)):
                self._found.pop(bot, None)
                if len(self._decisions[bot]) < _MOST_DECISIONS:
                    self._decisions[bot].append((turns[message.seat], message))

        return observe

    def forget(self, bot: Entrant) -> None:
        self._decisions.pop(bot, None)
        self._found.pop(bot, None)

    def yardstick(self, seated: Iterable[Entrant]) -> Yardstick:
        return self._judge.yardstick([self._style_of(bot) for bot in seated])

    def _style_of(self, bot: Entrant) -> object:
        if bot not in self._found:
            self._found[bot] = self._judge.style(self._decisions[bot])
        return self._found[bot]
