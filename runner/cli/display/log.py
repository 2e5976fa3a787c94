"""Shows messages as they pass, from one table or from many."""

from collections.abc import Callable

from rich.text import Text

from pitboss.runner.cli.display.rounds import result_lines
from pitboss.runner.cli.display.screen import Screen
from pitboss.runner.cli.display.traffic import traffic_line
from pitboss.table.games.game import GameConfig
from pitboss.table.messages import Ending, GameEnded, Message, RoundStarted

_RULE_WIDTH = 60


class Log:
    """`mark` names the table or the rival on each line. Unmarked, rounds are set apart."""

    def __init__(
        self,
        screen: Screen,
        game: GameConfig,
        level: str,
        mark: Callable[[int, int], str] | None = None,
    ) -> None:
        self._screen = screen
        self._game = game
        self._shows_traffic = level == "messages"
        self._mark = mark
        self._dash = "-" if screen.is_ascii else "─"
        self._has_shown = False

    def __call__(self, table: int, rival: int, message: Message) -> None:
        lines = self._lines(message)
        if self._mark:
            mark = (self._mark(table, rival), "dim")
            lines = [Text.assemble(mark, " ", line) for line in lines if line]
        self._screen.show(*lines)
        self._has_shown |= bool(lines)

    def _lines(self, message: Message) -> list[Text]:
        lines = []
        if isinstance(message, RoundStarted) and not self._mark:
            lines += [Text()] * self._has_shown
            if self._shows_traffic:
                title = f"{self._dash * 2} Round {message.round} "
                lines.append(Text(title.ljust(_RULE_WIDTH, self._dash), "bold"))
        if self._shows_traffic:
            lines.append(traffic_line(message, self._game, self._screen.arrow))
        elif isinstance(message, GameEnded):
            lines.append(Text(f"The game ends: {message.reason}"))
        if isinstance(message, Ending):
            lines += [Text()] * self._shows_traffic + result_lines(message, self._game)
        return lines
