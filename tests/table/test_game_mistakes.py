"""A user's game answers for its own mistakes."""

import pytest

from pitboss import (
    Game,
    InputError,
    play,
    simulate,
)
from pitboss.runner.envs import aec_env
from tests import bots
from tests.support import run_pitboss
from tests.table.games import game_file


@pytest.mark.parametrize(
    ("lines", "line", "cause"),
    [
        (["yield from self.ask(1)", "1 / 0"], 7, "raised ZeroDivisionError"),
        (["raise SystemExit"], 6, "exited"),
        (["yield from self.ask(1)", "return [1]"], 7, "returned [1]. `play` must return the units"),
        (["yield from self.ask(1)"], 6, "returned None"),
        (["yield from self.ask(1)", "return {1: 0.001}"], 7, "a multiple of 1/60"),
        (["yield from self.ask(1)", "return {1: float('nan')}"], 7, "a multiple of 1/60"),
        (["yield from self.ask(1)", "return {DEALER: 1}"], 7, "named the seat 0"),
        (["self.deal(2)"], 6, "named the seat 2 in deal. The seats are DEALER, 1."),
        (["self.ask(1)", "return {}"], 6, "forgot `yield from`"),
        (["yield self.hit_until_done(1)"], 6, "forgot `yield from`"),
        (["while self.ask(1) != 'stand': self.deal(1)"], 6, "forgot `yield from`"),
        (["for _ in self.hit_until_done(1): pass", "return {}"], 6, "forgot `yield from`"),
        (
            ["yield from self.ask(DEALER)", "next(self.ask(1))", "return {}"],
            8,
            "forgot `yield from`",
        ),
        (["yield 'hit'"], 6, "yielded 'hit'"),
        (["while True: yield from self.ask(DEALER)"], 6, "10,000 times"),
        (["while True: self.deal(1)"], 6, "`decks`, make it `endless`, or look with `peek`"),
        (["self.choose(1, ['a'])", "return {}"], 6, "forgot `yield from`"),
        (["self.choose_all({1: ['a']})", "return {}"], 6, "forgot `yield from`"),
        (["self.say(1)", "return {}"], 6, "forgot `yield from`"),
        (["yield from self.choose(2, ['a'])"], 6, "named the seat 2 in choose"),
        (["yield from self.choose(1, [])"], 6, "a list of 1 to 1,000 words"),
        (["yield from self.choose(1, range(10**12))"], 6, "a list of 1 to 1,000 words"),
        (["yield from self.choose(1, 'ab')"], 6, "a list of 1 to 1,000 words"),
        (["yield from self.choose(1, {'a', 'b'})"], 6, "a list of 1 to 1,000 words"),
        (["yield from self.choose(1, ['Go', 'go'])"], 6, "all different"),
        (["yield from self.choose(1, [1, '1'])"], 6, "all different"),
        (["yield from self.choose(1, [True])"], 6, "a word or a whole number"),
        (["yield from self.choose(1, [1.5])"], 6, "a word or a whole number"),
        (["yield from self.choose(1, ['a\\n'])"], 6, "a word or a whole number"),
        (["yield from self.choose(1, ['a'], question=3)"], 6, "as `question`"),
        (["yield from self.choose(1, ['a'], secret='no')"], 6, "as `secret`"),
        (["yield from self.choose(1, ['a'], info=[1])"], 6, "as `info`"),
        (["yield from self.choose(1, ['a'], info={'a': [1]})"], 6, "a value in `info`"),
        (["yield from self.choose(1, ['a'], info={'a': 1e999})"], 6, "a value in `info`"),
        (["yield from self.choose_all([1])"], 6, "takes {seat: options}"),
        (["yield from self.choose_all({1: ['a']}, info={'pot': 2})"], 6, "{seat: mapping}"),
        (["yield from self.say(1, to=1)"], 6, "must list seats"),
        (["yield from self.say(1, to=[5])"], 6, "named the seat 5 in say"),
        (["self.tell(5)"], 6, "as `text`"),
        (["self.tell('a' * 1001)"], 6, "up to 1,000 characters"),
        (["while True: self.tell('a')"], 6, "10,000 times"),
        (["self.discard(1, self.peek())"], 6, "no Card in the hand of seat 1"),
        (["self.announce(CardHidden(1))"], 6, "It may announce GameEnded"),
        (["self.hands[1] = Hand()"], 6, "raised TypeError"),
    ],
)
def test_a_mistake_is_the_games(tmp_path, lines, line, cause):
    file = game_file(tmp_path, *lines)
    with pytest.raises(InputError) as caught:
        simulate(file, rounds=10, tables=1, seed=1)
    assert str(caught.value).startswith(f"{file}, line {line}: the game Mine ")
    assert cause in str(caught.value)
    assert f"pitboss play {file} --seed 1 --table 1" in str(caught.value)


@pytest.mark.parametrize("method", ["turn", "lap"])
def test_a_method_that_asks_needs_its_yield_from(method):
    class Helped(Game):
        def lap(self, seat=1):
            yield from self.turn(seat)

        def turn(self, seat=1):
            yield from self.hit_until_done(seat)

        def order(self):
            yield from self.seats

        def play(self):
            self.deal(1)
            self.order()  # which asks nothing, so it may go unused
            yield from self.lap(seat=1)
            if forgets:
                getattr(self, method)()
            return [1]

    forgets = False
    assert play(Helped, cards="K 9").rounds[0].seats[0].hands[0].total == 19
    forgets = True
    with pytest.raises(InputError, match=r"line \d+: the game Helped forgot `yield from`"):
        play(Helped)


def test_a_dealer_that_chases_must_be_given_a_total(tmp_path):
    lines = ("yield from self.hit_until_done(DEALER)", "return {}")
    file = game_file(tmp_path, *lines, facts="default_dealer = 'chase'")
    with pytest.raises(InputError, match=r"line 6: the game Mine asked the dealer with no `to_"):
        play(file)
    assert len(play(file, dealer="stand-on:17").rounds) == 1


def test_a_round_must_deal_if_the_shoe_is_to_end():
    class Idle(Game):
        def play(self):
            return [1]

    assert len(play(Idle).rounds) == 1
    Idle.whole_shoe = True
    with pytest.raises(InputError, match=r"test_game_mistakes.py.*Idle dealt no card"):
        play(Idle)


@pytest.mark.parametrize(
    "fact",
    [
        "name = 'Duel'",
        "decks = 9",
        "player_counts = range(1, 3)",
        "player_counts = 3",
        "default_players = 7",
        "whole_shoe = 'no'",
        "default_player = print",
        "default_player = 'stand-on17'",
        "default_dealer = 'basic'",
        "stand_word = 'Hit'",
        "deck = 'AS'",
        "deck = 'AS ZZ'",
        "deck = ['AS', 'KS']",
        "deck = 'A ' * 251",
        "values = {'J': 1001}",
        "values = {'X': 1}",
        "values = {'T': 1, '10': 2}",
        "values = {'J': 0.5}",
        "target = '21'",
        "endless = whole_shoe = True",
        "stakes = 1",
        "actions = 'hit'",
        "actions = ['hit', 'HIT']",
    ],
)
def test_a_bad_fact_is_named(tmp_path, fact):
    named = f"mine.py, line 3: the game Mine has .* `{fact.split()[0]}`"
    with pytest.raises(InputError, match=named):
        play(game_file(tmp_path, facts=fact))


@pytest.mark.parametrize("facts", ["default_dealer = 'stand-on:17'", "default_players = 2"])
def test_a_games_mistake_disqualifies_nobody(cli, tmp_path, facts):
    file = game_file(tmp_path, "yield from self.ask(1)", "1 / 0", facts=facts)
    status, out, err = cli("tournament", file, "stand-on:17", f"{bots.__file__}:timid")
    assert (status, "isqualified" in out + err) == (2, False)
    assert "mine.py, line 7" in err


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.long
def test_a_game_that_blocks_is_stopped(tmp_path, workers):
    file = game_file(tmp_path, "while True: pass")
    status, _, err = run_pitboss("simulate", file, "--timeout", 0.2, "--workers", workers)
    assert status == 2
    assert "the game Mine blocked the event loop" in err
    assert 'mine.py", line 6' in err


def test_an_endless_deck_has_an_end_to_its_patience(tmp_path):
    with pytest.raises(InputError, match="line 6: the game Mine dealt 10,000 cards in one round"):
        play(game_file(tmp_path, "while True: self.deal(1)", facts="endless = True"))


@pytest.mark.parametrize(
    ("facts", "line", "cause"),
    [
        ("pass", "choose(1, ['a'])", "must list every option in `actions`"),
        ("actions = ['b']", "choose(1, ['a'])", "offered 'a', which is not among its `actions`"),
        ("actions = ['b']", "ask(1)", "offered 'hit', which is not among its `actions`"),
    ],
)
def test_an_environment_needs_every_option_listed(tmp_path, facts, line, cause):
    env = aec_env(game_file(tmp_path, f"yield from self.{line}", facts=facts))
    with pytest.raises(InputError, match=f"line 6: the game Mine .*{cause}"):
        env.reset()
