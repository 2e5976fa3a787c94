"""The Gymnasium environment: one learner against the dealer."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from pitboss.runner.bots.factory import AgentSpec
from pitboss.runner.bots.loading import own_imports
from pitboss.runner.envs.spaces import Encoded, Observation
from pitboss.runner.simulation.inputs import GameSpec, read_game
from pitboss.table.rules import Rules
from pitboss.table.shoe import MAX_SEED

_SEAT = 1


class BlackjackEnv(gymnasium.Env[Observation, Any]):
    """An episode is a round. The shoe lasts across resets, unless `reset` is given a seed."""

    metadata = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        game: GameSpec,
        *,
        rules: str | Rules | None = None,
        penetration: float | None = None,
        dealer: AgentSpec | None = None,
        seen_cards: bool = False,
        bets: Sequence[int] | None = None,
        insurance: bool = False,
        render_mode: str | None = None,
        limits: str | tuple[int, int] | None = None,
    ) -> None:
        with own_imports():
            config = read_game(game, players=1, rules=rules, penetration=penetration, limits=limits)
            self._table = Encoded(config, dealer, seen_cards, bets, insurance)
        self._seeded_by: np.random.Generator | None = None
        self.action_space = self._table.action_space()
        self.observation_space = self._table.observation_space()
        self.render_mode = render_mode

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        if self.np_random is not self._seeded_by:  # after a seed, or if the user has set it
            drawn = int(self.np_random.integers(2**63)) if seed is None else seed
            self._table.episodes.reseed(drawn & MAX_SEED)
            self._seeded_by = self.np_random
        self._table.episodes.start_round()
        observation = self._table.observe(_SEAT)
        return observation, {"action_mask": observation["action_mask"].copy()}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        episodes = self._table.episodes
        if episodes.question is None:
            raise gymnasium.error.ResetNeeded("No round is in play: call reset().")
        legal = self._table.act(action)
        observation = self._table.observe(_SEAT)
        info = {"action_mask": observation["action_mask"].copy(), "illegal_action": not legal}
        return observation, episodes.reward(_SEAT), episodes.settled, episodes.abandoned, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal now, under the name that sb3-contrib's MaskablePPO asks for."""
        return self._table.observe(_SEAT)["action_mask"].astype(bool)

    def render(self) -> Any:
        return self._table.describe() if self.render_mode else None
