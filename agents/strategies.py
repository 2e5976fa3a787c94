"""The simple built-in players and dealers."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass

from pitboss.agents.agent import Agent
from pitboss.table.choices import Option, key_of
from pitboss.table.errors import Foul
from pitboss.table.questions import InsuranceRequest, Turn
from pitboss.table.spots import HIT, STAND, Action, Spot, in_order, menu_of


@dataclass(frozen=True)
class StandOn:
    """Hits below `total`."""

    total: int

    def __call__(self, spot: Spot) -> Action:
        legal = spot.legal
        if type(legal) is tuple:
            return self._among(legal, spot.total)
        return HIT if spot.total < self.total and HIT in legal else STAND

    def _among(self, options: tuple[Option, ...], total: int) -> Action:
        offered = set(map(key_of, options))
        action = HIT if total < self.total and HIT in offered else STAND
        if action not in offered:
            raise Foul(
                f"can only hit or stand, but the options are {menu_of(options)}. Seat another bot, "
                "such as random, or make that the game's `default_player`."
            )
        return action


@dataclass(frozen=True)
class HitsIn:
    """Hits in these spots, each a total, whether it is soft, and an upcard."""

    spots: frozenset[tuple[int, bool, int]]

    def __call__(self, spot: Spot) -> Action:
        return HIT if (spot.total, spot.soft, spot.upcard) in self.spots else STAND


def chase(spot: Spot) -> Action:
    """Duel's dealer hits while behind, and settles for a push."""
    return HIT if spot.total < _to_beat(spot) else STAND


def chase_ties(spot: Spot) -> Action:
    """A duel dealer that hits until it is ahead."""
    return HIT if spot.total <= _to_beat(spot) else STAND


def _to_beat(spot: Spot) -> int:
    if spot.to_beat is None:
        raise Foul("needs a total to chase, but the game asked it with no `to_beat`.")
    return spot.to_beat


@dataclass(frozen=True)
class House:
    """Casino's dealer draws to 17."""

    hit_soft_17: bool

    def __call__(self, spot: Spot) -> Action:
        hits = spot.total < 17 or (spot.total == 17 and spot.soft and self.hit_soft_17)
        return HIT if hits else STAND


INSURE, DECLINE = "insure", "decline"


class Scripted(Agent):
    def __init__(self, words: Iterable[str]) -> None:
        self.words = deque(words)

    async def decide(self, turn: Turn) -> str:
        if not self.words:
            raise Foul(f"ran out of answers on {str(turn.hand) or 'no cards'}.")
        return self.words.popleft()

    async def insure(self, request: InsuranceRequest) -> bool:
        """An offer that the script does not answer is declined."""
        is_answered = bool(self.words) and self.words[0] in (INSURE, DECLINE)
        return is_answered and self.words.popleft() == INSURE


class RandomAgent(Agent):
    async def decide(self, turn: Turn) -> Option:
        # A set's order differs between processes, and the choice must not.
        options: list[Option] = in_order(turn.legal)
        return self.rng.choice(options)
