"""What a user needs to test a bot of their own."""

import anyio
import pytest

import pitboss
from pitboss import Action, AgentError, Card, Hand, InputError, Spot, Turn, play, play_table
from pitboss.agents.agent import StrategyAgent
from pitboss.table import messages
from tests import bots

pytestmark = pytest.mark.anyio


def test_a_hand_works_out_its_own_total():
    king, queen = Card("K", "Hearts"), Card("Q", "Hearts")
    assert Hand((king, queen)) == Hand([king, queen]) == Hand.of("K Q") == Hand((king, queen), 20)
    assert (Hand.of("a, A 5").total, Hand.of("a, A 5").soft, Hand().total) == (17, True, 0)
    with pytest.raises(InputError, match=r"Hand\.of"):
        Hand("K Q")


@pytest.mark.parametrize("rules", [None, "6D", "6D LS", "1D D10 SPL0"])
@pytest.mark.parametrize("cards", ["10H 6S", "8H 8S", "AH 7S", "5H 4S"])
@pytest.mark.parametrize(("upcard", "dealt"), [("10D", "10D"), ("AC", "AC")])
def test_a_made_turn_is_the_one_that_the_table_asks(rules, cards, upcard, dealt):
    stack = cards.replace(" ", f" {dealt} ") + " 7D"
    table = play("casino" if rules else "duel", agents=["stand-on:0"], rules=rules, cards=stack)
    asked = next(message for message in table.messages if isinstance(message, Turn))
    made = Turn.of(cards, upcard=upcard, rules=rules)
    assert (made.hand, made.upcard, made.spot) == (asked.hand, asked.upcard, asked.spot)


def test_a_turn_takes_an_upcards_value_or_none_and_a_longer_hand():
    assert Turn.of("10 6", upcard=11).spot == Spot(16, upcard=11)
    assert Turn.of("10 6").spot == Spot(16)
    assert Turn.of("2 3 6", 6, "LS").legal == {"hit", "stand"}


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [(("A K",), "under 21"), (("9",), "two cards"), (("9 9", None, "6D"), "needs the dealer's")],
)
def test_a_turn_that_no_table_would_ask_is_refused(arguments, complaint):
    with pytest.raises(InputError, match=complaint):
        Turn.of(*arguments)


async def test_a_seated_strategy_can_be_asked_directly():
    assert await StrategyAgent(bots.timid).decide(Turn.of("5 4")) is Action.HIT


def test_every_announcement_is_public():
    kinds = {
        name
        for name, kind in vars(messages).items()
        if getattr(kind, "__bases__", 0) == (messages.Message,)
    }
    assert {"Said", "CardShown"} < kinds <= set(pitboss.__all__)


class Tidy(bots.Timid):
    closed = 0

    async def aclose(self):
        await anyio.sleep(0.01)
        self.closed += 1


class FailsAndTidies(Tidy):
    async def decide(self, turn):
        raise ValueError("no idea")


class Untidy(bots.Timid):
    async def aclose(self):
        raise ValueError("leak")


class NeverCloses(bots.Timid):
    async def aclose(self):
        await anyio.sleep_forever()


async def test_agents_are_closed_once():
    player, dealer = Tidy(), Tidy()
    await play_table("duel", agents=[player], dealer=dealer, rounds=80)
    assert (player.closed, dealer.closed) == (1, 1)


@pytest.mark.parametrize(
    ("others", "deed"),
    [
        ([FailsAndTidies, Untidy], "Seat 2.*no idea"),
        ([bots.raises, NeverCloses], "Seat 2.*no idea"),
        ([Untidy], "Seat 2.*leak"),
        ([NeverCloses], "Seat 2.*did not return from `aclose`"),
    ],
)
async def test_agents_are_closed_after_a_failure_which_stays_the_one_reported(others, deed):
    tidy = Tidy()
    with pytest.raises(AgentError, match=deed):
        await play_table(agents=[tidy, *others], players=3, seed=1, timeout=0.5)
    assert tidy.closed == 1


async def test_the_failing_agent_is_closed_too():
    failing = FailsAndTidies()
    with pytest.raises(AgentError):
        await play_table(agents=[failing], seed=1)
    assert failing.closed == 1


async def test_agents_are_closed_when_the_caller_cancels():
    class Cancels(Tidy):
        async def decide(self, turn):
            scope.cancel()
            await anyio.sleep_forever()

    agent = Cancels()
    with anyio.CancelScope() as scope:
        await play_table("duel", agents=[agent], seed=1)
    assert agent.closed == 1


STANDS = "    return 'stand'\n"
AGENT = f"from pitboss import Agent\nclass Mine(Agent):\n  async def decide(self, turn):\n{STANDS}"


@pytest.mark.parametrize(
    "source",
    [
        f"def bot(spot):\n{STANDS}def other(spot):\n    return 'hit'\n",
        f"from textwrap import dedent\ndef mine(spot):\n{STANDS}def _helper(x): pass\n",
        f"{AGENT}class Memory: pass\ndef main(): pass\n",
    ],
    ids=["bot", "function", "class"],
)
def test_a_file_alone_names_its_one_bot(tmp_path, source):
    (tmp_path / "mine.py").write_text(source)
    (ended,) = play("duel", agents=[tmp_path / "mine.py"], cards="2 K 3 K").rounds
    assert ended.seats[0].hands[0].total == 5


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("def one(spot): pass\ndef two(spot): pass", "several bots: one, two"),
        ("def f(): pass", "no bot.*: f"),
    ],
    ids=["several", "none"],
)
def test_a_file_with_several_bots_or_none_lists_them(tmp_path, source, complaint):
    (tmp_path / "mine.py").write_text(source)
    with pytest.raises(InputError, match=complaint):
        play(agents=[tmp_path / "mine.py"])
