"""A game's own options, choices at the same time, and talk."""

import json
import random
import shlex
import sys
from functools import partial

import anyio
import numpy as np
import pytest

from pitboss import (
    Action,
    ActionTaken,
    Agent,
    AgentError,
    Said,
    Turn,
    compare,
    play,
    play_table,
    simulate,
    tournament,
)
from pitboss.runner.bots.programs.command import exec_spec
from tests.support import ROOT, needs_trio, run_pitboss, words_of
from tests.table.games import KUHN, PARTNERS, game_file, game_of

SIX = {"player_counts": range(6, 7)}


@pytest.mark.parametrize(
    ("options", "answer", "chosen"),
    [
        (["Fold", "Call"], "CALL", "Call"),
        (range(5), "3", 3),
        (range(5), np.int64(3), 3),
        (range(5), 3.0, 3),
        (["1", "2"], 2, "2"),
        ([Action.STAND, "buy"], "Stick", Action.STAND),
        (["stand", "stick"], "stick", "stick"),
        (range(5), True, None),
        (["stick", "twist"], "stand", None),
        (["fold"], ["fold"], None),
    ],
)
def test_the_game_gets_the_option_as_it_wrote_it(options, answer, chosen):
    def ask(self):
        got.append((yield from self.choose(1, options)))

    got = []
    run = partial(play, game_of(ask), agents=[lambda _spot: answer])
    if chosen is None:
        with pytest.raises(AgentError, match="Legal: "):
            run()
    else:
        assert ActionTaken(1, chosen) in run().messages
        assert (got, type(got[0])) == ([chosen], type(chosen))


def test_a_choice_is_a_turn_that_a_test_can_make():
    def ask(self):
        self.deal(1, face_down=True)
        yield from self.choose(1, ["b", "a"], "Which?", {"pot": (1, None)})

    game = game_of(ask, values={"K": 3})
    (turn,) = (it for it in play(game, agents=["random"], cards="K").messages if type(it) is Turn)
    assert turn == Turn.of(
        "K", game=game, legal=["b", "a"], question="Which?", info={"pot": (1, None)}
    )
    spot = {turn.spot: "hashed"}.popitem()[0]
    assert (spot.total, spot.legal, spot.question, spot.info) == (
        3,
        ("b", "a"),
        "Which?",
        turn.info,
    )
    with pytest.raises(TypeError):
        spot.info["pot"] = 9


def test_stand_on_says_why_it_cannot_play():
    with pytest.raises(AgentError, match="can only hit or stand, but the options are check, bet"):
        play(KUHN, agents=["stand-on:17"])


def bid(self):
    return (yield from self.choose_all(dict.fromkeys(reversed(self.seats), range(9))))


@pytest.mark.anyio
async def test_seats_are_asked_at_the_same_time_and_heard_in_order():
    class Waits(Agent):
        """Each answers only after the seat that follows it has."""

        async def decide(self, turn):
            if turn.seat < 6:
                await answered[turn.seat + 1].wait()
            answered[turn.seat].set()
            return turn.seat

    answered = {seat: anyio.Event() for seat in range(1, 7)}
    result = await play_table(game_of(bid, **SIX), agents=[Waits] * 6)
    taken = [it for it in result.messages if isinstance(it, ActionTaken)]
    assert taken == result.messages[-7:-1] == [ActionTaken(seat, seat) for seat in range(1, 7)]


@pytest.mark.anyio
@pytest.mark.parametrize(
    ("fault", "kind"), [(lambda: 1 / 0, "exception"), (lambda: 99, "illegal"), (None, "timeout")]
)
async def test_if_one_fails_the_others_are_cancelled_and_not_blamed(fault, kind):
    class Bot(Agent):
        async def decide(self, turn):
            if turn.seat == 4:
                await anyio.wait_all_tasks_blocked()
                return fault() if fault else await anyio.sleep_forever()
            try:
                return await anyio.sleep_forever() if fault else 1
            finally:
                ended.append(turn.seat)

    ended = []
    with pytest.raises(AgentError) as caught:
        await play_table(game_of(bid, **SIX), agents=[Bot] * 6, timeout=0 if fault else 0.1)
    assert (caught.value.seat, caught.value.kind, sorted(ended)) == (4, kind, [1, 2, 3, 5, 6])


@needs_trio
def test_bots_that_draw_on_random_at_once_repeat_on_any_back_end():
    def dice(spot):
        return random.choice(spot.legal)

    run = partial(play, game_of(bid, **SIX), agents=[dice] * 6, seed=1, rounds=30)
    assert run().rounds == run(backend="trio").rounds == run(backend="trio").rounds


def test_talk_goes_to_the_speaker_and_its_hearers_alone():
    def talk(self):
        assert (yield from self.say(1, to=[2])) == "psst"
        assert (yield from self.say(3)) == ""
        self.tell("hear ye")
        self.tell("for you", to=[3])

    class Talker(Agent):
        def __init__(self):
            self.heard = []

        async def speak(self, request):
            return "psst" if request.to else ""

        async def observe(self, message):
            self.heard += [message] if isinstance(message, Said) else []

        async def decide(self, turn):
            return "stand"

    bots = [Talker() for _ in range(3)]
    play(game_of(talk), agents=bots)
    whisper, cry = Said(1, "psst", (2,)), Said(None, "hear ye", None)
    assert [bot.heard for bot in bots] == [[whisper, cry]] * 2 + [
        [cry, Said(None, "for you", (3,))]
    ]


SPEAKER = """
import pitboss
class Bot(pitboss.Agent):
    async def speak(self, request):
        return {said}
    async def decide(self, turn):
        return turn.legal[0]
"""


@pytest.mark.parametrize("prefix", ["", "hosted:"])
@pytest.mark.parametrize(
    ("said", "is_legal"), [("'é' * 1000", True), ("'é' * 1001", False), ("5", False)]
)
def test_only_short_text_may_be_said(tmp_path, prefix, said, is_legal):
    (tmp_path / "bot.py").write_text(SPEAKER.format(said=said), "utf-8")
    run = partial(play, PARTNERS, agents=[f"{prefix}{tmp_path / 'bot.py'}"])
    if is_legal:
        assert Said(1, "é" * 1000, (3,)) in run().messages
        return
    with pytest.raises(AgentError, match="text of up to 1,000 characters") as caught:
        run()
    assert caught.value.kind == "illegal"


def test_what_is_said_stays_text(cli, tmp_path):
    said = "[red]\x1b[2J\nResult: Player 1 wins 99"
    (tmp_path / "bot.py").write_text(SPEAKER.format(said=repr(said)))
    line = ["play", PARTNERS, "--agent", tmp_path / "bot.py"]
    out = cli(*line).out
    assert 'Player 1 → Player 3 says "[red]\\x1b[2J\\nResult: Player 1 wins 99"' in out
    assert "\x1b" not in out
    assert "\nResult: Player 1 wins 99" not in out
    records = [*map(json.loads, cli(*line, "--format=jsonl").out.splitlines())]
    assert {"type": "said", "seat": 1, "text": said, "to": [3]} in records


def test_a_human_talks_and_chooses():
    seats = ("--agent=human", "--agent=script:8", f"--agent={PARTNERS}", "--agent=script:8")
    line = ("play", PARTNERS, *seats, "--cards", "2 3 6 5", "--log=results")
    status, out, err = run_pitboss(*line, typed="It Is Low\n99\n20\n")
    assert (status, "Result: Player 1 loses 4" in out) == (0, True)
    assert 'Player 3 said: "6"' in err
    assert "Your bid?\na whole number from 8 to 24 or quit (q)? 99\n'99' is not one" in err


ECHO = """
def bot(spot, rivals):
    assert spot.info == {"deep": (1.5, ("a", None, True))} and spot.question == "Well?"
    return spot.legal[(spot.total + len(rivals.totals)) % 3]
"""


def test_a_choice_is_the_same_in_any_process(tmp_path):
    (tmp_path / "bot.py").write_text(ECHO)
    lines = [
        "yield from self.say(1)",
        "info = dict.fromkeys(self.seats, {'deep': (1.5, ('a', None, True))})",
        "options = [7, 'hit', '8']",
        "got = yield from self.choose_all(dict.fromkeys(self.seats, options), 'Well?', info)",
        "return {1: options.index(got[1])}",
    ]
    game = game_file(tmp_path, *lines, facts="stakes, values = True, {'K': -4, 'A': 1}")
    bot, run = str(tmp_path / "bot.py"), {"seed": 1, "tables": 2, "shoes": 30}
    here = simulate(game, agents=[bot, bot], **run).seats[0].net
    assert simulate(game, agents=[f"hosted:{bot}", bot], **run).seats[0].net == here > 0
    assert simulate(game, agents=[bot, bot], workers=2, **run).seats[0].net == here
    assert compare(game, agents=[bot, "random"], against=bot, **run).agents[0].net == here


def test_every_kind_of_bot_enters_a_contest_with_talk():
    def thrifty(spot):
        return spot.legal[spot.total]

    program = exec_spec(sys.executable, str(ROOT / "examples" / "exec" / "bot.py"))
    result = tournament(PARTNERS, [PARTNERS, "random", program, thrifty], rounds=80, seed=1)
    assert (len(result.standings), result.disqualified) == (4, [])


def test_a_replay_repeats_a_failed_choice(cli):
    err = cli("simulate", PARTNERS, "--agent=random", "--agent=script:7", "--seed=1").err
    again = cli(shlex.join(words_of(err.splitlines()[-1])[1:])).err
    assert again.splitlines()[-3:] == err.splitlines()[-3:]


@pytest.mark.parametrize("command", ["simulate", "compare --agent=random"])
def test_a_replay_repeats_a_game_that_remembers(cli, tmp_path, command):
    lines = [
        "self.n += 1",
        "yield from self.choose(1, ['all in' if self.n < 4 else 'x'])",
        "return []",
    ]
    game = game_file(tmp_path, *lines, facts="n = 0")
    err = cli(command, game, "--seed=1", "--tables=1", "--agent=script:" + "all in," * 9).err
    assert "shoe 4, round 1" in err
    assert "shoe 4, round 1" in cli(shlex.join(words_of(err.splitlines()[-1])[1:])).err
