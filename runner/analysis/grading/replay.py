"""The command that plays one round again, card for card, without calling any bot."""

from collections.abc import Sequence

from pitboss.agents.strategies import INSURE
from pitboss.runner.bots.factory import AgentFactory
from pitboss.runner.engines.replay import command_line
from pitboss.runner.engines.table_config import BACKENDS, TableConfig
from pitboss.table.cards import Card
from pitboss.table.context import DEFAULT_TIMEOUT
from pitboss.table.games.game import GameConfig
from pitboss.table.messages import (
    DEALER,
    ActionTaken,
    CardHidden,
    CardShown,
    InsuranceTaken,
    Message,
)


def replay_of(
    finished_round: Sequence[Message], game: GameConfig, dealer: AgentFactory | None
) -> str:
    cards = " ".join(card.code for card in _as_dealt(finished_round))
    words = ["pitboss", "play", game.name, "--cards", cards]
    for seat in range(1, game.players + 1):
        answers = [
            message.action if isinstance(message, ActionTaken) else INSURE
            for message in finished_round
            if isinstance(message, ActionTaken | InsuranceTaken) and message.seat == seat
        ]
        words += ["--agent", f"script:{','.join(answers)}"]
    game = GameConfig(game.kind, game.players, game.rules)  # a stacked shoe has no cut card
    table = TableConfig(
        game, ({DEALER: dealer} if dealer else {},), 0, DEFAULT_TIMEOUT, BACKENDS[0]
    )
    return command_line(table, words)


def _as_dealt(messages: Sequence[Message]) -> list[Card]:
    cards: list[Card] = []
    hole = None
    for message in messages:
        if isinstance(message, CardHidden):
            hole = len(cards)
        elif isinstance(message, CardShown) and message.seat == DEALER and hole:
            cards.insert(hole, message.card)
            hole = None
        elif isinstance(message, CardShown):
            cards.append(message.card)
    return cards
