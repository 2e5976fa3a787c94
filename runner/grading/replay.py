"""The command that plays some rounds again, card for card, without calling any bot."""

from collections.abc import Sequence

from pitboss.agents.strategies import DECLINE, INSURE
from pitboss.runner.bots.factory import AgentFactory
from pitboss.runner.simulation.table_config import BACKENDS, TableConfig, command_line
from pitboss.table.cards import DECK, Card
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
from pitboss.table.questions import InsuranceRequest


def replay_of(rounds: Sequence[Message], game: GameConfig, dealer: AgentFactory | None) -> str:
    cards = " ".join(card.code for card in _within_the_shoe(_as_dealt(rounds), game))
    words = ["pitboss", "play", game.name, "--cards", cards]
    for seat in range(1, game.players + 1):
        words += ["--agent", f"script:{','.join(_answers(rounds, seat))}"]
    if dealer and dealer.is_users:  # whose file the reader of the replay may not have
        script = f"script:{','.join(_answers(rounds, DEALER))}"
        dealer = AgentFactory(script, script)
    game = GameConfig(game.kind, game.players, game.rules)  # a stacked shoe has no cut card
    table = TableConfig(
        game, ({DEALER: dealer} if dealer else {},), 0, DEFAULT_TIMEOUT, BACKENDS[0]
    )
    return command_line(table, words)


def _within_the_shoe(cards: list[Card], game: GameConfig) -> list[Card]:
    """A stacked shoe cannot deal its discards again, so such a replay ends as the shoe runs dry."""
    return cards[: game.decks * len(DECK)]


def _answers(messages: Sequence[Message], seat: int) -> list[str]:
    """A refusal of insurance is spelled out only where a later `insure` would be taken for it."""
    answers: list[str] = []
    offers = 0  # since the seat's last word
    for message in messages:
        if isinstance(message, InsuranceRequest) and message.seat == seat:
            offers += 1
        elif isinstance(message, ActionTaken | InsuranceTaken) and message.seat == seat:
            insures = [*[DECLINE] * (offers - 1), INSURE]
            answers += [message.action] if isinstance(message, ActionTaken) else insures
            offers = 0
    return answers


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
