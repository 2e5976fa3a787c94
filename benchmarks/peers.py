"""The Python peers on PyPI. Each plays its own game, with one player who hits below 17."""

from collections.abc import Iterator

import blackjack21
import gymnasium

from benchmarks.measure import Figure, ratio
from pitboss import simulate

_ROUNDS = 10_000


def agent_table() -> int:
    return simulate("casino", agents=["stand-on:17"], rounds=_ROUNDS, workers=1, seed=1).rounds


def gymnasium_blackjack() -> int:
    env = gymnasium.make("Blackjack-v1")
    env.reset(seed=1)
    for _ in range(_ROUNDS):
        (observation, _), done = env.reset(), False
        while not done:
            observation, _, done, _, _ = env.step(int(observation[0] < 17))
    return _ROUNDS


def blackjack21_table() -> int:
    deck = blackjack21.Deck(blackjack21.DEFAULT_SUITS, count=6)
    table = blackjack21.Table([("bot", 1)], deck, on_round_reset=blackjack21.shoe_reset_hook(deck))
    for _ in range(_ROUNDS):
        table.start_game()
        while (hand := table.current_hand) is not None:
            table.hit() if hand.total < 17 else table.stand()
    return _ROUNDS


def figures() -> Iterator[Figure]:
    for name, peer, game in (
        ("Blackjack-v1", gymnasium_blackjack, "an endless deck, hit and stand only, no agents"),
        ("blackjack21", blackjack21_table, "six decks, plain method calls, no agents"),
    ):
        value, rate = ratio(peer, agent_table)
        verdict = f"the peer is {'faster' if value > 1 else 'slower'} at {rate:,.0f} rounds/s"
        yield Figure(f"{name} against the agent table's casino", value, note=f"{verdict}; {game}")
