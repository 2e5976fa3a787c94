import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

from pitboss import InputError, play
from pitboss.runner.envs import aec_env

STAND, HIT, DOUBLE, SPLIT, SURRENDER = range(5)
EVERYTHING = {"rules": "1D H17 LS", "seen_cards": True, "bets": [1, 5], "insurance": True}


def make(game, **options):
    return gymnasium.make(f"pitboss.runner.envs:pitboss/{game}-v0", **options)


@pytest.mark.parametrize(
    ("game", "options"), [("Duel", {}), ("Casino", {}), ("Casino", EVERYTHING)]
)
def test_gymnasium_accepts_it_and_random_actions_do_no_harm(game, options):
    check_env(make(game, **options).unwrapped)
    env = make(game, **options)
    env.reset(seed=1)
    env.action_space.seed(1)
    for _ in range(2000):
        observation, _, ended, abandoned, _ = env.step(env.action_space.sample())
        assert observation in env.observation_space
        if ended or abandoned:
            env.reset()


# PettingZoo warns of any masked observation that is not in one of its own games, and of the
# empty hand that a bet is made on.
@pytest.mark.filterwarnings("ignore:Observation (is not a NumPy|space for each|numpy array is all)")
@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")
@pytest.mark.parametrize(
    "options", [{"players": 4}, {"game": "casino", "players": 3, **EVERYTHING}]
)
def test_pettingzoo_accepts_it(options):
    api_test(aec_env(**options), num_cycles=200)
    seed_test(lambda: aec_env(**options))


@pytest.mark.parametrize("game", ["Duel", "Casino"])
def test_rewards_are_the_tables_own_so_their_mean_is_its_ev(game):
    env, rewards, ended_on_the_deal = make(game), [], 0
    observation, _ = env.reset(seed=4)
    while len(rewards) < 1500:
        ended_on_the_deal += observation["action_mask"].sum() == 1
        action = HIT if observation["observation"][0] < 16 else STAND
        observation, reward, ended, abandoned, _ = env.step(action)
        if ended:
            rewards.append(reward)
        if ended or abandoned:
            observation, _ = env.reset()
    table = play(game.lower(), agents=["stand-on:16"], seed=4, rounds=1500)
    assert rewards == [ended.seats[0].net for ended in table.rounds]
    assert ended_on_the_deal or game == "Duel"


@pytest.mark.parametrize("game", ["showdown", "casino"])
def test_every_seat_gets_the_tables_reward(game):
    env, rewards = aec_env(game, players=3), []
    for episode in range(300):
        env.reset(seed=None if episode else 4)
        earned = {}
        for agent in env.agent_iter():
            observation, earned[agent], ended, _, _ = env.last()
            env.step(None if ended else int(observation["observation"][0] < 17))
        rewards.append([earned[agent] for agent in env.possible_agents])
    table = play(game, agents=["stand-on:17"] * 3, seed=4, rounds=300)
    assert rewards == [[float(seat.net) for seat in ended.seats] for ended in table.rounds]


def test_early_surrender_is_offered_and_paid():
    env, surrendered = make("Casino", rules="ENHC OBO ES10"), set()
    for episode in range(400):
        seen, _ = env.reset(seed=None if episode else 1)
        if seen["action_mask"][SURRENDER]:
            surrendered.add((seen["observation"][3], env.step(SURRENDER)[1]))
    assert surrendered == {(upcard, -0.5) for upcard in range(2, 11)}


@pytest.mark.parametrize("game", ["Duel", "Casino"])
def test_the_mask_is_where_maskable_ppo_looks_for_it(game):
    env = make(game)
    for seed in range(20):
        mask = env.reset(seed=seed)[0]["action_mask"]
        assert env.get_wrapper_attr("action_masks")().tolist() == [bit == 1 for bit in mask]


def test_the_shoe_lasts_until_a_seed_is_given():
    env = make("Casino", seen_cards=True)
    unseen = [env.reset(seed=seed)[0]["observation"][-1] for seed in (1, None, None, 1)]
    assert unseen[0] == unseen[3] == 312 - 3
    assert unseen[0] > unseen[1] > unseen[2]


def test_an_illegal_action_stands():
    env, results = make("Casino"), []
    for action in (SPLIT, STAND):
        assert not env.reset(seed=1)[0]["action_mask"][SPLIT]
        _, reward, ended, _, info = env.step(action)
        results.append((reward, ended, info["illegal_action"]))
    assert results == [(results[1][0], True, True), (results[1][0], True, False)]


def test_a_bet_is_made_blind_and_scales_the_reward():
    env, rewards = make("Casino", bets=[1, 5]), []
    for bet in (5, 6):
        assert not env.reset(seed=1)[0]["observation"][:4].any()
        env.step(bet)
        rewards.append(env.step(STAND)[1])
    assert rewards[1] == 5 * rewards[0] != 0


def test_options_of_another_game_are_refused():
    with pytest.raises(InputError, match="do not apply to duel"):
        make("Duel", bets=[1])


def test_casino_with_several_seats_shows_the_other_totals():
    env = aec_env("casino", players=3)
    env.reset(seed=1)
    seen = [env.observe(agent)["observation"].tolist() for agent in env.agents]
    first, second, third = (own[0] for own in seen)
    assert [own[5:] for own in seen] == [[second, third], [first, third], [first, second]]


def test_a_generator_that_is_set_later_is_obeyed():
    def hands_after(env):
        env.np_random = np.random.default_rng(7)
        return [env.reset()[0]["observation"].tolist() for _ in range(5)]

    used, fresh = (gymnasium.make("pitboss/Duel-v0") for _ in range(2))
    used.reset()
    assert hands_after(used) == hands_after(fresh)
