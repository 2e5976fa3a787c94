"""Learns casino blackjack by Monte Carlo control, then scores the result exactly.

Run it as `python examples/learn.py [ROUNDS]`. It needs the extra `rl`.
"""

import sys

import gymnasium
import numpy as np
from numpy.typing import NDArray

from pitboss import Action, Spot, odds

RULES = "6D S17 DAS"
ACTIONS = [Action.STAND, Action.HIT, Action.DOUBLE, Action.SPLIT, Action.SURRENDER]
SHAPE = (32, 2, 2, 12, len(ACTIONS))  # total, soft, may split, upcard, action


def learn(rounds: int) -> NDArray[np.float64]:
    """The mean reward that followed each action in each spot."""
    env = gymnasium.make("pitboss.runner.envs:pitboss/Casino-v0", rules=RULES)
    rng = np.random.default_rng(1)
    values, visits = np.zeros(SHAPE), np.zeros(SHAPE)
    for episode in range(rounds):
        seen, _ = env.reset(seed=None if episode else 1)
        moves, done = [], False
        while not done:
            (total, soft, _, upcard, _), mask = seen["observation"], seen["action_mask"]
            spot, legal = (total, soft, mask[3], upcard), np.flatnonzero(mask)
            # Try what is little known, and settle on the best as the evidence grows.
            hope = (
                values[spot] + rng.standard_normal(len(ACTIONS)) * 1.5 / (1 + visits[spot]) ** 0.5
            )
            action = legal[hope[legal].argmax()]
            moves.append((*spot, action))
            seen, reward, ended, abandoned, _ = env.step(action)
            done = ended or abandoned
        for move in moves:
            visits[move] += 1
            values[move] += (float(reward) - values[move]) / visits[move]
    return values


def main(rounds: int) -> None:
    values = learn(rounds)

    def learned(spot: Spot) -> Action:
        row = values[spot.total, int(spot.soft), int(Action.SPLIT in spot.legal), spot.upcard]
        return max(sorted(spot.legal), key=lambda action: row[ACTIONS.index(action)])

    for name, agent in ((f"learned in {rounds:,} rounds", learned), ("basic", "basic")):
        print(f"{odds('casino', agent=agent, rules=RULES).ev:+.3%} a round: {name}")


if __name__ == "__main__":
    main(int(float(sys.argv[1])) if sys.argv[1:] else 500_000)
