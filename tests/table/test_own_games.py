"""A game of one's own gets the whole table, keeps its secrets, and answers for its own mistakes."""

import json
import random
import runpy
import shlex
import sys
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pitboss
from pitboss import (
    Agent,
    CardHidden,
    CardShown,
    Game,
    GameEnded,
    InputError,
    RoundEnded,
    Turn,
    WentBust,
    compare,
    play,
    simulate,
    tournament,
)
from pitboss.runner.bots.programs.wire import line_of
from pitboss.runner.envs import aec_env
from pitboss.table.cards import DECK
from pitboss.table.games.duel import Duel
from pitboss.table.onlooker import Onlooker
from tests import bots
from tests.support import ROOT, run_pitboss, seeds

FIVE_CARD, SOFT, HIDDEN = (
    str(ROOT / "examples" / "games" / f"{name}.py")
    for name in ("five_card", "soft_showdown", "hidden_showdown")
)
PROGRAM = "exec:" + shlex.join([sys.executable, str(ROOT / "examples" / "exec" / "bot.py")])


@pytest.mark.parametrize(
    ("game", "players", "cards", "nets"),
    [
        (FIVE_CARD, 1, "2 K 3 Q 2 4 6", [2]),
        (FIVE_CARD, 1, "K 9 8 9", [-1]),
        (FIVE_CARD, 1, "K 9 8 6 Q", [1]),
        (SOFT, 2, "A K A 8 7", [1, 0]),
        (HIDDEN, 2, "A K A 8", [0, 1]),
        (HIDDEN, 3, "K Q 9 9 9 8", [Fraction(1, 2), Fraction(1, 2), 0]),
    ],
)
def test_the_examples_settle(game, players, cards, nets):
    (ended,) = play(game, players=players, cards=cards).rounds
    assert [seat.net for seat in ended.seats] == nets


@pytest.mark.parametrize("game", [FIVE_CARD, HIDDEN])
def test_any_kind_of_bot_plays_it_in_any_process(game):
    run = {"seed": 1, "tables": 2, "shoes": 20}
    here = simulate(game, **run, agents=["stand-on:12"], workers=1).seats[0].ev
    for bot in (bots.timid, bots.Timid, f"hosted:{bots.__file__}:Timid"):
        report = simulate(game, **run, agents=[bot], workers=2)
        assert (report.seats[0].ev, report.notes) == (here, [])
    assert simulate(game, **run, agents=[PROGRAM]).rounds == 40


def test_a_class_travels_to_workers_and_is_named_in_reports():
    class Local(runpy.run_path(FIVE_CARD)["FiveCardDuel"]):
        whole_shoe = True

    run = {"agents": ["stand-on:12", "stand-on:17"], "seed": 1, "tables": 2, "shoes": 2}
    report = compare(Local, **run, workers=2)
    assert (report.game, report.notes) == ("Local", [])
    assert report.agents == compare(Local, **run, workers=1).agents
    assert report.rounds > 40


def test_a_replay_names_the_games_file(cli):
    err = cli("simulate", HIDDEN, "--agent", "script:", "--seed", 1).err
    replay = shlex.split(err.splitlines()[-1])
    assert replay[:3] == ["pitboss", "play", HIDDEN]
    assert "ran out of answers" in cli(shlex.join(replay[1:])).err


@pytest.mark.parametrize("game", [FIVE_CARD, SOFT])
def test_a_contest_scores_the_plain_result(game):
    result = tournament(game, ["stand-on:17", "stand-on:22", bots.doubles], rounds=200, seed=1)
    assert [standing.agent for standing in result.standings] == ["stand-on:17", "stand-on:22"]
    assert f"pitboss play {game} " in result.disqualified[0].replay
    if game == FIVE_CARD:
        assert result.standings[0].score == simulate(game, rounds=200, seed=1).seats[0].ev


def test_busts_follow_the_deal_in_seat_order_and_a_hidden_one_waits():
    class Heavy(Game):
        aces_drop = False

        def play(self):
            for seat in (3, 3, 2, 2, 1):
                self.deal(seat)
            self.deal(1, face_down=True)
            self.announce(GameEnded("enough"))
            return []

    told = play(Heavy, players=3, cards="A A A A 2 3").messages
    assert told[8:11] == [WentBust(2, 22), WentBust(3, 22), GameEnded("enough")]
    told = play(Heavy, players=3, cards="2 2 2 2 A A").messages
    assert [type(message) for message in told[7:]] == [
        *(CardHidden, GameEnded, CardShown, WentBust, RoundEnded)
    ]


def secretive(plan):
    """A game that follows a plan of (step, seat), and records each card while it is face down."""

    class Secretive(Game):
        player_counts = range(3, 4)

        def play(self):
            for step, seat in [("down", 1), ("up", 2), *plan]:
                if step == "ask":
                    yield from self.hit_until_done(seat)
                elif step == "reveal":
                    self.reveal(seat)
                else:
                    self.deal(seat, face_down=step == "down")
            return [1]

    return Secretive


plans = st.lists(
    st.tuples(st.sampled_from(["up", "down", "down", "ask", "ask", "reveal"]), st.integers(1, 3)),
    max_size=10,
)


@given(plans, seeds, st.booleans())
def test_a_face_down_card_reaches_no_other_seat(plan, seed, has_dealer):
    """Swapping seat 1's first card changes nothing that seat 2 is given, until it is revealed."""
    game = type("Secret", (secretive(plan),), {"default_dealer": "stand-on:0" * has_dealer or None})
    game.play = game.play if not has_dealer else lambda self: paid(secretive(plan).play(self))
    deck = random.Random(seed).sample(DECK, len(DECK))

    def heard(cards):
        class Listener(bots.Timid):
            async def observe(self, message):
                told.append(message)

            async def decide(self, turn):
                told.append(turn)
                return await super().decide(turn)

        told, screen = [], Onlooker([2], True)
        stack = " ".join(card.code for card in cards)
        result = play(game, agents=["stand-on:0", Listener, "stand-on:0"], cards=stack)
        shown = [screen.view_of(message) for message in result.messages]
        asked = sum(isinstance(message, Turn) and message.seat == 1 for message in shown)
        roads = [until_revealed(road, cards[0]) for road in (told, shown)]
        return asked, [[(m, line_of(m)) for m in road if m != road[0]] for road in roads]

    (asked, roads), (asked_too, roads_too) = heard(deck), heard([deck[-1], *deck[1:-1]])
    if asked == asked_too:  # that a seat is no longer asked is public
        assert roads == roads_too
    assert all(deck[0].code not in line for road in roads for _, line in road)


def paid(steps):
    yield from steps
    return {}


def until_revealed(messages, card):
    return messages[: messages.index(CardShown(card, 1))]


@pytest.fixture(scope="module")
def hidden_game():
    return runpy.run_path(HIDDEN)["HiddenShowdown"]


@given(seed=seeds)
def test_an_observation_has_no_other_seats_hidden_card(hidden_game, seed):
    env = aec_env(hidden_game, seen_cards=True)
    env.reset(seed=seed)
    deal = [m for m in play(hidden_game, seed=seed).messages if isinstance(m, CardShown)][:3]
    up = [shown.card.value for shown in deal]
    for seat, agent in enumerate(env.possible_agents):
        own, *_, first, second = env.observe(agent)["observation"][:7]
        if not env.terminations[agent]:
            assert [first, second] == up[:seat] + up[seat + 1 :]
            assert own > up[seat]
            assert env.observe(agent)["observation"][7:-1].sum() == 3


@pytest.mark.parametrize("form", ["text", "jsonl"])
def test_a_human_is_shown_no_other_hidden_card(form):
    line = ("play", HIDDEN, "--agent=human", "--cards", "2H 9S 3H KD", "--players=2")
    _, out, err = run_pitboss(*line, f"--format={form}", typed="s\n")
    before = out[: out.index("nobody hit")]
    assert ("2 Hearts" if form == "text" else "2H") in before
    assert "9 Spades" not in before + err
    assert "9S" not in before
    assert "9 Spades, K Diamonds" in run_pitboss(*line[:2], *line[3:], "--agent=stand-on:0").out


class TiesLose(Duel):
    def play(self):
        won = yield from super().play()
        return {1: won[1] or -1}


@pytest.mark.parametrize(
    "judged",
    [
        lambda game: pitboss.odds(game),
        lambda game: pitboss.grade(game, agent="stand-on:16"),
        lambda game: simulate(game, remove_luck=True),
        lambda game: simulate(game, engine="compiled"),
        lambda game: simulate(game, agents=["best"]),
        lambda game: simulate(game, agents=["nash"]),
    ],
)
@pytest.mark.parametrize("game", [TiesLose, FIVE_CARD])
def test_no_judge_is_inherited(judged, game):
    with pytest.raises(InputError, match=r"only for showdown, duel and casino, and not for \w+"):
        judged(game)


def test_a_saved_game_of_ones_own_is_not_graded(cli, tmp_path):
    (tmp_path / "game.jsonl").write_text(cli("play --format jsonl", FIVE_CARD).out)
    assert "a game of FiveCardDuel" in cli("grade", tmp_path / "game.jsonl").err
    assert "not for FiveCardDuel" in cli("play --coach", FIVE_CARD).err


def game_file(folder, *lines, facts="default_dealer = 'stand-on:17'"):
    """`play` deals a card on line 5, and these lines follow."""
    body = "".join(f"        {line}\n" for line in ("self.deal(1)", *lines))
    text = f"from pitboss import *\nclass Mine(Game):\n    {facts}\n    def play(self):\n{body}"
    (folder / "mine.py").write_text(text)
    return str(folder / "mine.py")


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
        (["while True: self.deal(1)"], 6, "ran out of cards in 100 rounds"),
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


def test_a_games_word_for_standing_is_conjugated(cli, tmp_path):
    file = game_file(tmp_path, "yield from self.ask(1)", "return [1]", facts="stand_word = 'pass'")
    assert "Player 1 passes" in cli("play --agent stand-on:0", file).out


def test_a_bot_in_the_hidden_showdown_always_has_a_rival():
    def chaser(spot, rivals):
        return "hit" if spot.total < max(rivals.totals) else "stand"

    result = play(HIDDEN, agents=["script:hit,hit", chaser], players=2, cards="2 K 8 9 10 4 5")
    assert [seat.net for seat in result.rounds[0].seats] == [0, 1]
    assert GameEnded("only one player is left") in result.messages


def test_a_round_must_deal():
    class Idle(Game):
        def play(self):
            return [1]

    with pytest.raises(InputError, match=r"test_own_games.py.*Idle dealt no card"):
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
    ],
)
def test_a_bad_fact_is_named(tmp_path, fact):
    with pytest.raises(InputError, match=f"mine.py: the game Mine has .* `{fact.split()[0]}`"):
        play(game_file(tmp_path, facts=fact))


@pytest.mark.parametrize("facts", ["default_dealer = 'stand-on:17'", "default_players = 2"])
def test_a_games_mistake_disqualifies_nobody(cli, tmp_path, facts):
    file = game_file(tmp_path, "yield from self.ask(1)", "1 / 0", facts=facts)
    status, out, err = cli("tournament", file, "stand-on:17", f"{bots.__file__}:timid")
    assert (status, "isqualified" in out + err) == (2, False)
    assert "mine.py, line 7" in err


@pytest.mark.parametrize("workers", [1, 2])
def test_a_game_that_blocks_is_stopped(tmp_path, workers):
    file = game_file(tmp_path, "while True: pass")
    status, _, err = run_pitboss("simulate", file, "--timeout", 0.2, "--workers", workers)
    assert status == 2
    assert "the game Mine blocked the event loop" in err
    assert 'mine.py", line 6' in err


def test_a_games_own_names_do_not_clash_with_the_tables(cli):
    class Careless(Game):
        def __init__(self):
            self.round = self.shoe = self.config = self.upcard = None

        def play(self):
            self.deal(1)
            yield from self.ask(1)
            return self.seats

    class Asked(Agent):
        async def decide(self, turn):
            return "stand"

    (ended,) = play(Careless, agents=[Asked]).rounds
    assert [seat.outcome for seat in ended.seats] == ["push", "push"]
    assert json.loads(cli("simulate --rounds 9 --format json", SOFT).out)["game"] == "SoftShowdown"
