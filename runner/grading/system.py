"""`--system`: what a counter would do in a player's place."""

from pitboss.agents.counting.playbook import Playbook
from pitboss.agents.strategies import DECLINE, INSURE
from pitboss.runner.bots.factory import AgentSpec
from pitboss.runner.bots.playbooks import note_limits, read_counter
from pitboss.runner.bots.specs import player_for
from pitboss.runner.checks import refuse
from pitboss.runner.judges.judge import Choice
from pitboss.table.cards import Card
from pitboss.table.games.game import GameConfig
from pitboss.table.messages import CardShown, Message, ShoeStarted
from pitboss.table.questions import Turn


class CountingSystem:
    """It follows one table's cards. The book's bets are within that table's limits."""

    def __init__(self, name: str, book: Playbook) -> None:
        self.name, self.book = name, book
        self._seen: list[Card] = []
        self._size = 0

    def follow(self, message: Message) -> None:
        if isinstance(message, ShoeStarted):
            self._seen, self._size = [], message.size
        elif isinstance(message, CardShown):
            self._seen.append(message.card)

    @property
    def running_count(self) -> float:
        return self.book.scale.halves_after(self._seen) / 2

    @property
    def unseen(self) -> int:
        return self._size - len(self._seen)

    def count(self, *, for_bet: bool = False) -> int:
        return self.book.scale.count_after(self._seen, self._size, for_bet=for_bet)

    def bet(self) -> int:
        return self.book.bet_at(self.count(for_bet=True))

    def answer(self, choice: Choice) -> str:
        if isinstance(choice, Turn):
            return self.book.strategy(choice.spot, self.count()).value
        insures = self.book.insure is not None and self.count() >= self.book.insure
        return INSURE if insures else DECLINE


def read_system(spec: AgentSpec | None, game: GameConfig) -> CountingSystem | None:
    """The counter to grade one seat by, if there is one."""
    if spec is None:
        return None
    if not game.has_bets:
        refuse(f"to {game.name}: a counter plays casino", system=spec)
    factory = player_for(spec, game)
    book = read_counter(factory, game.rules)
    note_limits(factory.name, book, game.limits)
    return CountingSystem(factory.name, book.within(game.limits))
