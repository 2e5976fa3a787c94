"""`--record` keeps every play of every finished round."""

import csv
import os
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

import pandas
import pytest

from pitboss import Agent, AgentError, Game, InputError, Turn, play, play_tables, simulate
from tests.support import COMMAND, run_pitboss, run_program

pytestmark = pytest.mark.usefixtures("bot_folder")

HEADER = "table,shoe,round,seat,agent,cards,total,soft,upcard,rivals,legal,action,bet,net"
SHORT = {"tables": 2, "shoes": 2, "seed": 5, "record": "plays.csv"}


def rows():
    with open("plays.csv", encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def nets():
    """Those of each seat, by round."""
    found = defaultdict(dict)
    for row in rows():
        found[int(row["seat"])][row["table"], row["shoe"], row["round"]] = float(row["net"])
    return found


@pytest.mark.parametrize(
    ("game", "table"),
    [
        ("showdown", {"agents": ["random"], "players": 6}),
        ("duel", {"agents": ["random"]}),
        ("casino", {"agents": ["random", "hilo"], "rules": "1D LS 6:5", "penetration": 1}),
    ],
)
def test_it_has_each_play_of_each_finished_round(game, table):
    report = simulate(game, **table, **SHORT)
    assert Path("plays.csv").read_text().startswith(f"{HEADER}\n")
    assert report.seats == simulate(game, **table, **SHORT | {"record": None}).seats
    for seat in report.seats:
        assert len(nets()[seat.seat]) == report.rounds
        assert sum(nets()[seat.seat].values()) == pytest.approx(float(seat.net))
    shown = play(game, **table, seed=5, table=2, shoe=2)
    last = max(n for n, it in enumerate(shown.messages) if it is shown.rounds[-1])
    messages = shown.messages[:last]
    due = [
        (it.seat, [card.code for card in it.hand.cards], it.hand.total, it.legal, answer.value)
        for it, answer in pairwise(messages)
        if isinstance(it, Turn) and it.seat
    ]
    assert due == [
        (
            int(it["seat"]),
            it["cards"].split(),
            int(it["total"]),
            {*it["legal"].split()},
            it["action"],
        )
        for it in rows()
        if it["table"] == it["shoe"] == "2" and it["action"]
    ]


def test_the_cells_of_casino_and_showdown():
    simulate("casino", agents={"mine": "hilo"}, tables=1, shoes=1, seed=2, record="casino.csv")
    assert Path("casino.csv").read_text().splitlines()[1:4] == [
        "1,1,1,1,mine,AH QH,21,1,8S,,,,1,1.5",
        "1,1,2,1,mine,7S AC,18,1,9D,,hit stand double,hit,1,-1",
        "1,1,2,1,mine,7S AC 10C,18,0,9D,,hit stand,stand,1,-1",
    ]
    simulate("showdown", tables=1, shoes=1, seed=3, record="showdown.csv")
    assert Path("showdown.csv").read_text().splitlines()[1:5] == [
        "1,1,1,1,stand-on:17,KS 2C,12,0,,8 14,hit stand,hit,,1",
        "1,1,1,2,stand-on:17,5C 3C,8,0,,14 20,hit stand,hit,,0",
        "1,1,1,3,stand-on:17,8C 6C,14,0,,20 18,hit stand,hit,,0",
        "1,1,1,1,stand-on:17,KS 2C 8H,20,0,,18,hit stand,stand,,1",
    ]


class Bids(Game):
    default_player = "random"
    default_players = 3

    def play(self):
        yield from self.say(1)
        yield from self.choose_all({1: [-1, 0], 2: ["=up", "down"]}, secret=True)
        return [1, 2, 3]


def test_a_users_game_and_names_stay_text():
    names = ['=HYPERLINK("x")', 'Zoë, "the"\nsecond\x1b', "-1+1"]
    simulate(Bids, agents=dict.fromkeys(names, lambda spot: spot.legal[0]), **SHORT)
    frame = pandas.read_csv("plays.csv", keep_default_na=False)
    assert (",".join(frame.columns), len(frame)) == (HEADER, 12)
    assert frame[["seat", "agent", "legal", "action", "net"]][:3].to_numpy().tolist() == [
        [1, '\'=HYPERLINK("x")', "-1 0", "-1", pytest.approx(1 / 3)],
        [2, 'Zoë, "the"\nsecond\\x1b', "'=up down", "'=up", pytest.approx(1 / 3)],
        [3, "'-1+1", "", "", pytest.approx(1 / 3)],
    ]
    assert Path("plays.csv").read_bytes().startswith(b"\xef\xbb\xbftable")


@pytest.mark.anyio
async def test_a_failed_run_keeps_its_finished_rounds():
    turns = []

    class Tires(Agent):
        async def decide(self, turn):
            turns.append(turn)
            return "stand" if len(turns) < 90 else "fold"

    with pytest.raises(AgentError) as failure:
        await play_tables("duel", agents=[Tires], concurrency=2, **SHORT)
    assert len(nets()[1]) == failure.value.partial.rounds > 85


def test_a_process_that_dies_keeps_its_finished_rounds():
    Path("dies.py").write_text(
        "import os\nasked = []\ndef bot(spot):\n    asked.append(spot)\n"
        "    return 'stand' if len(asked) <= 20 else os._exit(9)\n"
    )
    assert run_pitboss("simulate", "duel", "--agent=dies.py", "--record=plays.csv").status == 9
    assert [row["action"] for row in rows()].count("stand") == 20


@pytest.mark.skipif(os.name == "nt", reason="it limits the size of files")
def test_a_full_disk_ends_the_run_with_whole_rounds_and_their_report():
    limited = ["sh", "-c", 'ulimit -f 20; exec "$@"', "sh", *COMMAND]
    line = ("simulate", "duel", "--record", "plays.csv")
    status, out, err = run_program(*limited, *line, PYTHONDONTWRITEBYTECODE="1")
    assert (status, "Cannot write the record plays.csv: File too large" in err) == (1, True)
    assert f"Partial results: duel, {len(nets()[1])} rounds" in out
    assert Path("plays.csv").read_text().endswith("\n")


@pytest.mark.parametrize(
    ("options", "refusal"),
    [
        ({"record": "old.csv"}, "never replaces a file"),
        ({"record": "plays.txt"}, "must name a .csv file"),
        ({"record": "nowhere/plays.csv"}, "Cannot write the record"),
        ({"workers": 2}, "--workers does not apply beside --record"),
        ({"scheduler": "tcp://127.0.0.1:1"}, "--scheduler does not apply beside --record"),
        ({"engine": "compiled"}, "--record does not apply to the compiled engine"),
        ({"bankroll": 5}, "--bankroll does not apply"),
    ],
)
def test_bad_input_is_refused_and_leaves_no_file(options, refusal):
    Path("old.csv").write_text("kept")
    with pytest.raises(InputError, match=refusal):
        simulate("duel", **SHORT | options)
    assert {file.name: file.read_text() for file in Path().iterdir()} == {"old.csv": "kept"}
