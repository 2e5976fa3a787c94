"""`exec:COMMAND`: a program plays as Python does, fails clearly, and is never left running."""

import json
import shutil
import signal
import subprocess
import sys
import tracemalloc
from pathlib import Path

import pytest
from hypothesis import given, settings

from pitboss import Agent, AgentError, InputError, compare, grade, play, simulate
from pitboss.runner.bots.programs import patience, process
from pitboss.runner.bots.programs.command import Command, exec_spec
from pitboss.runner.bots.programs.process import BotProcess
from pitboss.runner.bots.programs.wire import Decoder, line_of
from pitboss.runner.simulation.job import DEFAULT_PROGRAMS
from pitboss.table.games import GAMES
from pitboss.table.questions import Answer
from pitboss.table.records import message_record
from pitboss.table.scoring import Scoring
from tests.runner.programs import PYTHON, program, running, started
from tests.runner.running import APART, press_ctrl_c
from tests.support import (
    COMMAND,
    IS_WINDOWS,
    PATIENCE,
    ROOT,
    needs_sigterm,
    not_on_windows,
    rule_sets,
    seeds,
    wait_until,
)

pytestmark = pytest.mark.usefixtures("bot_folder")
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs /proc")
EXAMPLES = ROOT / "examples" / "exec"
IN_PYTHON = exec_spec(*PYTHON, str(EXAMPLES / "bot.py"))
IN_JAVASCRIPT = pytest.param(
    exec_spec("node", str(EXAMPLES / "bot.js")),
    marks=pytest.mark.skipif(not shutil.which("node"), reason="node is not installed"),
)
SLEEP = [*PYTHON, "-c", "import time; time.sleep(600)"]
SLEEPER = f"import subprocess; leave_mark(subprocess.Popen({SLEEP}, {{}}).pid)"
WITH_CHILD = SLEEPER.format(f"start_new_session={sys.platform == 'linux'}")


class Twin(Agent):
    """A class, so that its intervals are worked out as a program's are."""

    async def decide(self, turn):
        return twin(turn.spot)


def twin(spot):
    if spot.total == 11 and "double" in spot.legal:
        return "double"
    stand_on = 18 if spot.soft else 13 if (spot.upcard or 10) <= 6 else 17
    return "hit" if spot.total < stand_on and "hit" in spot.legal else "stand"


def figures(report):
    return [row | {"agent": None} for row in report.to_rows()]


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("spec", [IN_PYTHON, IN_JAVASCRIPT], ids=["python", "javascript"])
def test_the_examples_get_the_results_of_python(spec, game, anyio_backend):
    options = {"tables": 3, "shoes": 2, "concurrency": 1, "seed": 3, "backend": anyio_backend}
    piped, plain = (simulate(game, agents=[bot], **options) for bot in (spec, Twin))
    assert figures(piped) == figures(plain)


def test_a_program_deals(anyio_backend):
    dealers = (program(total=15), "stand-on:15")
    piped, plain = (play("duel", dealer=bot, seed=1, backend=anyio_backend) for bot in dealers)
    assert piped.rounds == plain.rounds


def test_a_program_is_compared_on_workers():
    rivals = compare(
        "duel", agents=[program(), "stand-on:17"], rounds=200, workers=2, seed=1
    ).agents
    assert rivals[0].ev == rivals[1].ev
    assert started()
    assert not running()


def test_a_program_is_graded():
    bots = (program(), "stand-on:17")
    piped, plain = (grade("duel", agent=bot, decisions=20, seed=1).to_dict() for bot in bots)
    assert piped | {"agent": None} == plain | {"agent": None}


class Chancy(Agent):
    seen = 0

    async def observe(self, message):
        self.seen += len(repr(message)) if type(message).__name__ == "CardShown" else 1

    async def bet(self, request):
        return 1 + self.seen % 5

    async def insure(self, request):
        return self.rng.random() < 0.5

    async def decide(self, turn):
        return self.rng.choice(sorted(turn.legal))


def test_a_hosted_bot_plays_as_it_does_at_the_table():
    spec, options = f"{__file__}:Chancy", {"tables": 3, "shoes": 2, "concurrency": 1, "seed": 1}
    hosted = simulate("casino", agents=[f"hosted:{spec}"], **options)
    assert figures(hosted) == figures(simulate("casino", agents=[Chancy], **options))


@settings(max_examples=4)
@given(rule_sets, seeds)
def test_a_line_is_the_json_of_play_and_reads_back(rules, seed):
    for game, options in (("showdown", {}), ("duel", {}), ("casino", {"rules": rules})):
        decoder = Decoder(Scoring.of(GAMES[game]))
        for message in play(game, agents=["random"], seed=seed, **options).messages:
            if not isinstance(message, Answer):
                record = json.loads(line_of(message))
                record.pop("spot", None)
                assert record == message_record(message)
                assert decoder.message(record) == message


@pytest.mark.anyio
@pytest.mark.parametrize(("reads", "reply"), [(300_000, b"300000"), (10, b"10")])
async def test_more_than_a_pipe_holds_is_sent_until_the_program_leaves(reads, reply):
    process = BotProcess.start(Command((*PYTHON, "-c", f"print(len(open(0).read({reads})))")))
    await process.send(b"x" * 300_000)
    assert (await process.receive_line(), await process.receive_line()) == (reply, None)
    assert await process.close() == 0


def test_what_a_program_is_told():
    bot, seed = program(hear="print(line, end='', file=open('heard', 'a'))"), 987654321987
    simulate("duel", agents=[bot], tables=2, shoes=2, concurrency=1, seed=seed)
    heard = Path("heard").read_text()
    messages = [json.loads(line) for line in heard.splitlines()]
    shoes = [message for message in messages if message["type"] == "shoe_started"]
    assert [(s["game"], s["seat"], s["table"], s["new_table"]) for s in shoes] == [
        ("duel", 1, table, is_new) for table in (1, 2) for is_new in (True, False)
    ]
    assert len({shoe["rng_seed"] for shoe in shoes}) == 4
    assert str(seed) not in heard
    turns = [message for message in messages if message["type"] == "turn"]
    assert {turn["seat"] for turn in turns} == {1}
    assert {*turns[0]["spot"]} == {"total", "soft", "pair", "upcard"}
    assert messages[-1]["type"] in ("round_ended", "round_abandoned")


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("sys.exit(3)", "exited with status 3"),
        ("os.kill(os.getpid(), 9)", "status 9" if IS_WINDOWS else "(SIGKILL)"),
        ("print('thinking')", "not JSON: thinking\nStandard output is for answers alone"),
        ("print(17)", "not an answer: 17"),
        ("message['number'] += 1", "wrong `number`"),
        ("answer('twist')", 'answered "twist"'),
        ("print('x' * 70_000)", "a line over 64 KB"),
        ("print('{}'); continue", "forget to flush"),
        ("print('{}', end='', flush=True); continue", "no newline"),
        ("os.close(1); time.sleep(600)", "closed its standard output"),
        ("while True: print('\\n' * 9999)", "gave no answer"),
        pytest.param("answer('stand'); time.sleep(600)", "stopped reading", marks=on_linux),
    ],
)
def test_a_failure_is_one_clear_message(cli, anyio_backend, fault, words):
    if sys.platform != "linux":  # where only an answer shows that a program has started
        fault = f"if turns == 1: answer('stand'); continue\n        {fault}"
    bot = program(start="print('last words', file=sys.stderr)", turn=fault)
    line = f"simulate duel --rounds 50 --tables 1 --seed 1 --timeout 0.3 --backend {anyio_backend}"
    status, _, err = cli(line, "--agent", bot)
    assert status == 1
    assert words in err
    assert "The end of its standard error:\n  last words" in err
    assert "pitboss play duel --seed 1" in err
    assert "Traceback" not in err
    assert not running()


def test_the_replay_fails_in_the_same_way(cli):
    bot = program(turn="if turns == 60: sys.exit('worn out')")
    err = cli("simulate duel --tables 1 --rounds 500 --seed 1 --agent", bot).err
    replay = cli(err[err.index("pitboss play") :].splitlines()[0].removeprefix("pitboss"))
    assert replay.status == 1
    assert "worn out" in replay.err


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("no-such-bot", "'no-such-bot' was not found"),
        ("./bot", "Put its interpreter first" + ("" if IS_WINDOWS else ", or use chmod")),
        pytest.param("./odd", "#! line", marks=not_on_windows("Windows reads no #! line")),
    ],
)
def test_a_program_that_cannot_start(command, words):
    program("bot")
    Path("odd").write_text("#!/no/such/interpreter\n")
    Path("odd").chmod(0o755)
    with pytest.raises(AgentError, match=f"(?s){words}.*pitboss play duel"):
        play("duel", agents=[f"exec:{command}"])


@pytest.mark.parametrize("spec", ["exec:", "exec:  ", 'exec:node "bot.js'])
def test_a_command_that_is_not_one(spec):
    with pytest.raises(InputError, match="exec:"):
        play("duel", agents=[spec])


def test_starting_has_its_own_time(monkeypatch):
    assert play("duel", agents=[program(start="time.sleep(0.6)")], timeout=0.3, seed=1).rounds
    monkeypatch.setattr(patience, "START_SECONDS", 0.1)
    with pytest.raises(AgentError, match="its time to start"):
        play("duel", agents=[program(start="time.sleep(600)")], timeout=0.1, seed=1)
    Path("slow.py").write_text("import time; time.sleep(600)")
    with pytest.raises(AgentError, match=r"time to start.*\nIt was still loading"):
        play("duel", agents=["hosted:slow.py"], timeout=0.1, seed=1)


def test_a_flood_on_standard_error_neither_blocks_nor_is_kept():
    flood = "for _ in range(500): sys.stderr.write('x' * 99_999 + '\\n')"
    bot = program(start=flood, turn="sys.exit('the end')")
    tracemalloc.start()
    try:
        with pytest.raises(AgentError, match="the end") as failure:
            play("duel", agents=[bot], seed=1)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 10e6
    assert len(str(failure.value)) < 3000


@pytest.mark.parametrize(
    ("options", "most"),
    [({}, DEFAULT_PROGRAMS), ({"workers": 2}, DEFAULT_PROGRAMS), ({"concurrency": 9}, 9)],
)
def test_many_tables_share_a_few_processes(options, most):
    # No process answers before all have started, or a quick one could serve two lanes.
    wait_for_all = (
        f"while sum(it.endswith('.pid') for it in os.listdir()) < {most}: time.sleep(0.01)"
    )
    bot = program(start=wait_for_all)
    simulate("showdown", agents=[bot], tables=60, shoes=1, **{"workers": 1} | options)
    assert len(started()) == most


def test_a_program_that_will_not_leave_is_ended_with_its_child(monkeypatch):
    monkeypatch.setattr(process, "GRACE_SECONDS", 0.1)
    stays = "import atexit; atexit.register(time.sleep, 600)"
    play("duel", agents=[program(start=f"{WITH_CHILD}; {stays}")], seed=1)
    assert (len(started()), running()) == (2, [])


def test_a_child_does_not_outlive_a_failure(anyio_backend):
    with pytest.raises(AgentError, match="status 1"):
        play("duel", agents=[program(start=WITH_CHILD, turn="1 / 0")], backend=anyio_backend)
    assert (len(started()), running()) == (2, [])


STOPS = {
    "SIGINT": press_ctrl_c,
    "SIGTERM": subprocess.Popen.terminate,
    "SIGKILL": subprocess.Popen.kill,
}


@pytest.mark.parametrize(
    ("command", "stop"),
    [
        ("simulate duel --workers 1 --concurrency 1 --agent", "SIGINT"),
        *(
            pytest.param(command, "SIGTERM", marks=needs_sigterm)
            for command in (
                "simulate duel --workers 1 --concurrency 1 --backend trio --agent",
                "simulate duel --workers 2 --concurrency 2 --agent",
                "tournament showdown random",
            )
        ),
        ("play duel --agent", "SIGKILL"),
        ("tournament duel", "SIGINT"),
    ],
)
@pytest.mark.long
def test_no_process_outlives_a_signal(command, stop):
    bot = program(turn=f"{WITH_CHILD}; time.sleep(600)")
    with subprocess.Popen(
        [*COMMAND, *command.split(), bot, "--timeout", "0", "--seed", "1"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        **APART,
    ) as process:
        try:
            wait_until(lambda: len(started()) >= 2)
        finally:
            STOPS[stop](process)
        _, err = process.communicate(timeout=PATIENCE)
    if stop == "SIGKILL":
        wait_until(lambda: not running())
    assert not running()
    killed = 1 if IS_WINDOWS else -signal.Signals[stop]
    assert process.returncode == (130 if stop == "SIGINT" else killed)
    assert b"Traceback" not in err
