"""Turns questions into arrays, and numbered actions into answers. docs/learning.md lists both."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from pitboss.runner.bots.factory import AgentSpec
from pitboss.runner.checks import whole_number
from pitboss.runner.envs.episodes import Asks, Episodes
from pitboss.table.cards import ACE, VALUES
from pitboss.table.choices import key_of
from pitboss.table.errors import InputError
from pitboss.table.games.game import GameConfig
from pitboss.table.hands import Hand
from pitboss.table.messages import RoundEnded
from pitboss.table.questions import InsuranceRequest, Question, Turn
from pitboss.table.scoring import MAX_DRAWS
from pitboss.table.spots import Action

Observation = dict[str, NDArray[Any]]

PLAYING, INSURING, BETTING = range(3)
# Stand and hit have the numbers that they have in Gymnasium's own blackjack.
_PLAYS = (Action.STAND, Action.HIT, Action.DOUBLE, Action.SPLIT, Action.SURRENDER)
_HIGHEST_TOTAL = 31


class Encoded:
    """A table as a learner sees it."""

    def __init__(
        self,
        config: GameConfig,
        dealer: AgentSpec | None,
        seen_cards: bool,
        bets: Sequence[int] | None,
        insurance: bool,
    ) -> None:
        if not config.has_bets and (insurance or bets is not None):
            raise InputError(f"bets and insurance do not apply to {config.name}.")
        if bets is not None and (np.ndim(bets) != 1 or not len(bets)):
            raise InputError(f"bets must list the bets to choose from, not {bets!r}.")
        kind = config.kind
        if seen_cards and (kind.deck is not None or kind.values or kind.endless):
            raise InputError(
                f"seen_cards counts the usual cards, so it does not apply to {config.name}, "
                "which sets its own `deck`, `values` or `endless`."
            )
        self.episodes = Episodes(config, dealer, Asks(bets is not None, insurance))
        self._config = config
        self._totals, self._values = _bounds(config)
        self._seen_cards = seen_cards
        choices = () if bets is None else bets
        # Each action is a phase and the answer that it gives there.
        self._actions: list[tuple[int, object]] = [
            *((PLAYING, play) for play in kind.actions or _PLAYS[: None if config.has_bets else 2]),
            *((INSURING, choice) for choice in (False, True) if insurance),
            *((BETTING, whole_number(bet, "Each of bets", *config.limits)) for bet in choices),
        ]

    def action_space(self) -> spaces.Space[Any]:
        return spaces.Discrete(len(self._actions))

    def observation_space(self) -> spaces.Space[Any]:
        bounds = [self._totals, (0, 1), self._values, self._values, (0, BETTING)]
        bounds += [self._totals] * (self._config.players - 1)
        if self._seen_cards:
            shoe = [card.value for card in self._config.cards]
            bounds += [(0, most) for most in (*map(shoe.count, VALUES), len(shoe))]
        lows, highs = np.array(bounds).T
        return spaces.Dict(
            observation=spaces.Box(lows, highs, dtype=np.int64),
            action_mask=spaces.Box(0, 1, (len(self._actions),), np.int8),
        )

    def observe(self, seat: int) -> Observation:
        episodes = self.episodes
        question = episodes.question
        phase = _phase(question) if question else PLAYING
        hand, upcard, others = Hand(), None, [Hand()] * (self._config.players - 1)
        if phase != BETTING:  # until then, the table still has the last round's cards
            hand, upcard, others = self._hand(seat), episodes.croupier.upcard, self._others(seat)
        shown = self._config.scoring.value_of(upcard) if upcard else 0
        numbers = [self._total(hand), hand.soft, hand.pair or 0, shown, phase]
        numbers += map(self._total, others)
        if self._seen_cards:
            numbers += [*(episodes.seen[value] for value in VALUES), max(episodes.unseen, 0)]
        is_asked = question is not None and question.seat == seat
        mask = self._mask() if is_asked else [False] * len(self._actions)
        return {"observation": np.array(numbers, np.int64), "action_mask": np.array(mask, np.int8)}

    def act(self, action: Any) -> bool:
        """Answer the question, and return whether the action was legal.

        An illegal one is replaced by the first legal one: stand, no insurance, or the first bet.
        """
        if action not in range(len(self._actions)):
            raise InputError(
                f"The action must be from 0 to {len(self._actions) - 1}, not {action}."
            )
        mask = self._mask()
        legal = mask[int(action)]
        self.episodes.answer(self._actions[int(action) if legal else mask.index(True)][1])
        return legal

    def describe(self) -> str:
        """The question or the result, as one line."""
        question, ending = self.episodes.question, self.episodes.ending
        if isinstance(question, Turn | InsuranceRequest):
            upcard = self.episodes.croupier.upcard
            against = f" against {upcard}" if upcard else ""
            return f"Player {question.seat} holds {question.hand} = {question.hand.total}{against}"
        if question:
            return f"Player {question.seat} is to bet"
        if isinstance(ending, RoundEnded):
            return ", ".join(f"Player {seat.seat}: {seat.outcome}" for seat in ending.seats)
        return "The round was abandoned" if ending else "No round has begun"

    def _mask(self) -> list[bool]:
        question = self.episodes.question
        assert question
        if isinstance(question, Turn):
            legal = set(map(key_of, question.legal))
            return [phase == PLAYING and key_of(play) in legal for phase, play in self._actions]
        return [phase == _phase(question) for phase, _ in self._actions]

    def _hand(self, seat: int) -> Hand:
        question = self.episodes.question
        if isinstance(question, Turn | InsuranceRequest) and question.seat == seat:
            return question.hand
        return self.episodes.croupier.hand_of(seat)

    def _others(self, seat: int) -> list[Hand]:
        """One hand for each other seat, which after a split is its first."""
        croupier = self.episodes.croupier
        if self._config.has_bets:
            return [croupier.hand_of(other) for other in croupier.seats if other != seat]
        return list(croupier.hands_beside(seat))

    def _total(self, hand: Hand) -> int:
        return min(hand.total, self._totals[1])  # a user's game may deal on to a bust hand


def _bounds(config: GameConfig) -> tuple[tuple[int, int], tuple[int, int]]:
    """The least and the most that a total can be, and the same for a card's value."""
    if config.scoring.is_usual and not config.kind.actions:  # where no bust hand is asked
        return (0, _HIGHEST_TOTAL), (0, ACE)
    values = [config.scoring.value_of(card) for card in config.cards]
    least, most = min(0, *values), max(1, *values)
    cards = MAX_DRAWS if config.kind.endless else len(values)
    return (least * cards, most * cards), (least, most)


def _phase(question: Question) -> int:
    if isinstance(question, Turn):
        return PLAYING
    return INSURING if isinstance(question, InsuranceRequest) else BETTING
