"""Nothing private reaches another seat by any road.

A game is played twice by one plan, with all of seat 1's secrets changed the second time. Whatever
seat 2 is given, until the cards are turned over at the end, must be the same both times.
"""

import io
import random
import sys
from contextlib import redirect_stderr, redirect_stdout
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pitboss import Agent, Game, GameEnded, play
from pitboss.runner.bots.programs.command import exec_spec
from pitboss.runner.cli.main import run
from pitboss.runner.envs import aec_env
from pitboss.table.cards import DECK
from tests.support import seeds

THE_END = "the cards are turned over"
STEPS = ["up", "down", "ask", "discard", "secret", "open", "all", "whisper", "shout", "peek"]
plans = st.lists(st.tuples(st.sampled_from(STEPS), st.integers(1, 3)), max_size=12)
facts = st.sampled_from([{}, {"default_dealer": "stand-on:0"}, {"values": {"2": -9}, "target": 15}])


class Secretive(Game):
    """`secret` is 0 or 1, and changes all that only seat 1 should know."""

    player_counts = range(3, 4)
    stakes = True
    actions = ("stand", "hit", 0, 1, 2)
    plan, secret = (), 0

    def play(self):
        self.deal(1, face_down=True)
        hidden = [self.hands[1].cards[0]]
        for step, seat in self.plan:
            mine = self.secret if seat == 1 else 0
            if step in ("up", "down"):
                self.deal(seat, face_down=step == "down")
            elif step == "ask":
                yield from self.ask(seat)
            elif step == "discard" and hidden:
                self.discard(1, hidden.pop())
            elif step == "secret":
                yield from self.choose(seat, [mine, 2], f"for {mine}", {"it": mine}, secret=True)
            elif step == "open":
                yield from self.choose(seat, [2, mine], info={"it": mine})
            elif step == "all":
                options = {1: [self.secret], 2: [0, 1], 3: [2]}
                yield from self.choose_all(options, info={1: {"it": self.secret}}, secret=True)
            elif step == "whisper" and self.secret:
                yield from self.say(1, to=[3], question="only now", info={"it": 1})
                self.tell("psst", to=[1, 3])
            elif step == "shout":
                yield from self.say(seat, info={"it": mine})
            elif step == "peek" and self.secret:
                self.peek()
        self.announce(GameEnded(THE_END))
        return {}


class First(Agent):
    """Stands, or takes the first option."""

    async def decide(self, turn):
        return turn.legal[0] if isinstance(turn.legal, tuple) else "stand"

    async def speak(self, request):
        return "hello"


def both_ways(plan, seed, own_facts):
    """The game and its cards, with each of the two secrets. The first card is one of them."""
    deck = random.Random(seed).sample([card.code for card in DECK], len(DECK))
    for secret, first in enumerate([deck[-1], deck[-2]]):
        game = type("Secretive", (Secretive,), {"plan": plan, "secret": secret} | own_facts)
        yield game, " ".join([first, *deck[:20]])


def before_the_end(lines):
    return lines[: next(place for place, line in enumerate(lines) if THE_END in str(line))]


@given(plans, seeds, facts)
def test_no_message_has_another_seats_secret(plan, seed, own_facts):
    def heard(game, cards):
        class Listener(First):
            async def observe(self, message):
                told.append(message)

            async def decide(self, turn):
                told.extend([turn, turn.spot])
                return await super().decide(turn)

            async def speak(self, request):
                told.append(request)
                return ""

        told = []
        play(game, agents=[First, Listener, First], cards=cards, seed=1)
        return before_the_end(told)

    one, other = (heard(*way) for way in both_ways(plan, seed, own_facts))
    assert one == other


RECORDS = """
import json, sys
with open(sys.argv[1], "w") as file:
    for line in sys.stdin:
        file.write(line)
        message = json.loads(line)
        if "number" in message:
            legal = message.get("legal", [""])
            value = "stand" if "stand" in legal else legal[0]
            print(json.dumps({"number": message["number"], "value": value}), flush=True)
"""


@settings(max_examples=6)
@given(st.permutations([(step, seat) for step in STEPS for seat in (1, 2)]), seeds)
def test_no_programs_input_has_another_seats_secret(tmp_path_factory, plan, seed):
    def received(game, cards):
        file = tmp_path_factory.mktemp("program") / "input"
        (script := file.with_name("records.py")).write_text(RECORDS)
        program = exec_spec(sys.executable, str(script), str(file))
        play(game, agents=[First, program, First], cards=cards, seed=1)
        return before_the_end(file.read_text().splitlines())

    one, other = (received(*way) for way in both_ways(plan, seed, {}))
    assert one == other


@pytest.mark.parametrize("form", ["text", "jsonl"])
@settings(max_examples=20)
@given(plans, seeds, facts)
def test_no_humans_screen_has_another_seats_secret(form, plan, seed, own_facts):
    def shown(game, cards):
        screen, typed = io.StringIO(), io.StringIO("stand\n0\n" * 40)
        seats = [f"--agent={it}" for it in (f"{__name__}:First", "human", f"{__name__}:First")]
        line = ["play", f"{__name__}:dealt", *seats, "--cards", cards, "--seed=1", "--format", form]
        with (
            mock.patch.dict(globals(), dealt=game),
            mock.patch("sys.stdin", typed),
            redirect_stdout(screen),
            redirect_stderr(screen),
        ):
            assert run(line) == 0
        return before_the_end(screen.getvalue().splitlines())

    one, other = (shown(*way) for way in both_ways(plan, seed, own_facts))
    assert one == other


@given(plans, seeds, facts)
def test_no_observation_has_another_seats_secret(plan, seed, own_facts):
    def observed(game, cards):
        stack = [next(card for card in DECK if card.code == code) for code in cards.split()]
        env, seen = aec_env(game), []
        with mock.patch("pitboss.table.shoe.shuffled", return_value=iter(stack)):
            env.reset(seed=1)
        for agent in env.agent_iter():
            observation, _, is_over, _, info = env.last()
            if is_over:
                return seen
            if agent == "player_2":
                seen.append(([part.tolist() for part in observation.values()], info))
            legal = observation["action_mask"].nonzero()[0]
            env.step(4 if 4 in legal else legal[0])
        return seen

    one, other = (observed(*way) for way in both_ways(plan, seed, own_facts))
    assert one == other
