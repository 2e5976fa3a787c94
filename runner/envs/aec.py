"""The PettingZoo environment: a learner in every seat.

PRIVATE NAMES: PettingZoo has each environment use four of `AECEnv`'s that begin with an underscore.
Its own `api_test`, in tests/runner/test_envs.py, fails if one moves.
"""

import random
from collections.abc import Sequence
from typing import Any

from gymnasium.spaces import Space
from pettingzoo import AECEnv

from pitboss.runner.bots.factory import AgentSpec
from pitboss.runner.bots.loading import own_imports
from pitboss.runner.envs.spaces import Encoded, Observation
from pitboss.runner.simulation.inputs import GameSpec, read_game
from pitboss.table.questions import Turn
from pitboss.table.rules import Rules
from pitboss.table.shoe import MAX_SEED


class BlackjackAECEnv(AECEnv):  # type: ignore[misc]
    """An episode is a round, and every seat gets its reward when the round ends."""

    metadata = {  # noqa: RUF012
        "name": "pitboss_v0",
        "render_modes": ["ansi"],
        "is_parallelizable": False,
    }

    def __init__(
        self,
        game: GameSpec = "showdown",
        *,
        players: int | None = None,
        rules: str | Rules | None = None,
        penetration: float | None = None,
        dealer: AgentSpec | None = None,
        seen_cards: bool = False,
        bets: Sequence[int] | None = None,
        insurance: bool = False,
        render_mode: str | None = None,
        limits: str | tuple[int, int] | None = None,
    ) -> None:
        super().__init__()
        with own_imports():
            config = read_game(
                game, players=players, rules=rules, penetration=penetration, limits=limits
            )
            self._table = table = Encoded(config, dealer, seen_cards, bets, insurance)
        table.episodes.reseed(random.SystemRandom().getrandbits(63))
        self._seats = {f"player_{seat}": seat for seat in table.episodes.croupier.seats}
        self.possible_agents = list(self._seats)
        self.action_spaces = {agent: table.action_space() for agent in self._seats}
        self.observation_spaces = {agent: table.observation_space() for agent in self._seats}
        self.render_mode = render_mode

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._table.episodes.reseed(int(seed) & MAX_SEED)
        self._table.episodes.start_round()
        self.agents = list(self._seats)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None
        self._catch_up()

    def observe(self, agent: str) -> Observation:
        return self._table.observe(self._seats[agent])

    def step(self, action: Any) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        self.infos[agent] = {"illegal_action": not self._table.act(action)}
        self._catch_up()
        self._accumulate_rewards()

    def render(self) -> str | None:
        return self._table.describe() if self.render_mode else None

    def close(self) -> None:
        """There is nothing to release."""

    def _catch_up(self) -> None:
        episodes = self._table.episodes
        self.rewards = {agent: episodes.reward(seat) for agent, seat in self._seats.items()}
        self.terminations = dict.fromkeys(self.agents, episodes.settled)
        self.truncations = dict.fromkeys(self.agents, episodes.abandoned)
        self.agent_selection: str = self.agents[
            episodes.question.seat - 1 if episodes.question else 0
        ]
        if not episodes.croupier.config.is_built_in:
            for agent in self.agents:
                self.infos[agent] = self.infos[agent] | {"question": "", "info": {}}
            if isinstance(turn := episodes.question, Turn):
                self.infos[self.agent_selection] |= {
                    "question": turn.question,
                    "info": {**turn.info},
                }
