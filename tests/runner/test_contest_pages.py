"""A contest's report holds only what may be published, and what it says is true."""

import contextlib
import csv
import functools
import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from pitboss import InputError, odds, tournament
from pitboss.runner.bots.programs.command import exec_spec
from tests.runner.bot_folders import write
from tests.runner.contests import Page, agent, function, page_of
from tests.runner.programs import program
from tests.support import IS_WINDOWS, ROOT, words_of

pytestmark = pytest.mark.usefixtures("bot_folder")
KEY = "sk-4242"
NO_FOLDER = "Cannot .* used.file" if IS_WINDOWS else "Not a directory"


def everything_in(site):
    return "\n".join(f"{it.name} {it.read_text('utf-8')}" for it in Path(site).iterdir())


def names_in(site):
    text = Path(site, "standings.csv").read_text("utf-8-sig")
    return sorted(row["agent"] for row in csv.DictReader(text.splitlines()))


@pytest.mark.parametrize("game", ["showdown", "casino"])
@pytest.mark.long
def test_a_report_is_ready_to_publish(cli, game):
    markup = "&lt;img src=x&gt;.py" if IS_WINDOWS else "<img src=x>.py"  # Windows allows no <
    names = ["=cmd.py", markup, "小明.py", "index.py"]
    write({name: function(12 + n) for n, name in enumerate(names)})
    write({"bad.py": function(step="print('<script>'); raise ValueError('<b>no</b>')")})
    status, out, _ = cli(
        f"tournament {game} --rounds 900 --seed 1 --report out/site --format json", *names, "bad.py"
    )
    result, index = json.loads(out), Page("out/site/index.html")
    files = sorted(os.listdir("out/site"))
    assert (status, len(files), {*index.links} | {"index.html"}) == (0, 7, {*files})
    assert all(re.fullmatch(r"[a-z0-9-]+\.(html|csv)", file) for file in files)
    pages = [Page(f"out/site/{file}") for file in files if file[0].isdigit()]
    assert not {"script", "img", "b"} & index.tags.union(*(page.tags for page in pages))
    assert all(name in index.text for name in names)
    (failed,) = (page.text for page in pages if "disqualified" in page.text)
    assert "raised ValueError on line 4 of bad.py" in failed
    assert "<b>no</b>" in result["disqualified"][0]["reason"]
    assert os.getcwd() not in failed
    assert (
        sum(bool(re.search(r"first 1,0\d\d (of its )?decisions", page.text)) for page in pages) == 4
    )
    assert ("which ends the game" if game == "showdown" else "hit is better") in pages[0].text
    assert ("at a cost of" in pages[0].text) == (game == "casino")

    command = words_of(*index.commands)
    assert json.loads(cli("tournament --format json", *command[2:]).out) == result
    header, *rows = csv.reader(Path("out/site/standings.csv").read_text("utf-8-sig").splitlines())
    assert " ".join(header) == "rank agent rounds score low high tied_with reason worst_rank"
    assert [float(row[3]) for row in rows[:4]] == [
        it["score"]["value"] for it in result["standings"]
    ]
    assert "'=cmd.py" in [row[1] for row in rows]
    assert not any(cell.startswith("=") for row in rows for cell in row)
    assert [cell for cell in rows[-1] if cell] == [
        "bad.py",
        "raised ValueError on line 4 of bad.py.",
    ]


def test_a_reports_folder_is_checked_first():
    write({"used/file": "", "bot.py": function(start="open('ran', 'w')")})
    for folder, cause in (
        ("used", "not empty"),
        ("used/file", NO_FOLDER),
        ("used/file/in", NO_FOLDER),
    ):
        with pytest.raises(InputError, match=cause):
            tournament("duel", ["bot.py"], report=folder)
    assert not Path("ran").exists()


def test_nothing_private_is_in_any_file():
    def with_key(spot, key, total):
        return "hit" if spot.total < total else "stand"

    write(
        {
            "private/class/raises/bot.py": function(step=f"raise KeyError({KEY!r})"),
            "private/class/prints.py": function(step=f"print({KEY!r}); os._exit(3)"),
            "private/class/answers.py": function(step=f"return {KEY!r}"),
            "private/class/loads.py": f"import helper_{KEY[3:]}",
            "private/class/empty/notes.pdf": "",
            "private/dealer.py": function(),
        }
    )
    here = Path.cwd() / "private"
    example = str(ROOT / "examples" / "exec" / "bot.py")
    entries = [here / "class", functools.partial(with_key, key=KEY, total=15)]
    entries += [exec_spec(sys.executable, example, "--key", KEY), f"exec:KEY={KEY} nothing"]
    files = {"report": "site", "plot": "site/ranks.svg"}
    result = tournament("duel", entries, dealer=here / "dealer.py", rounds=50, seed=1, **files)
    published = everything_in("site")
    for private in (KEY[3:], "private/", "private-", os.getcwd(), str(ROOT), sys.executable):
        assert private not in published
    students = [f"class/{it}" for it in ("answers.py", "empty", "loads.py", "prints.py", "raises")]
    assert names_in("site") == ["KEY", "bot.py", *students, "with_key(key=..., total=15)"]
    assert "The command is left out" in Page("site/index.html").text
    assert "the dealer dealer.py" in Page("site/index.html").text
    assert "raised KeyError on line 4 of bot.py" in page_of("class-raises").text
    assert "raised ModuleNotFoundError on line 1 of loads.py" in page_of("class-loads-py").text
    assert all(KEY[3:] in it.reason + it.details for it in result.disqualified)


def test_namesakes_are_told_apart_for_the_organiser():
    write({"a/bot.py": function(12), "b/bot.py": function(17)})
    result = tournament("duel", ["b/bot.py", "a/bot.py"], rounds=9, report="site")
    assert names_in("site") == ["bot.py", "bot.py #2"]
    assert "In the report, b/bot.py is called bot.py #2." in result.notes


def replayed_alone(cli, name, file):
    """Run the page's command in a folder that has only the student's file."""
    (command,) = page_of(name).commands
    os.mkdir("home")
    shutil.copy(file, "home")
    with contextlib.chdir("home"):
        return cli(command.removeprefix("pitboss"))


# The default players never stand on 12, so these fail only among their classmates.
NO_RIVAL_STANDS_ON_12 = "assert rivals.to_act or rivals.have_hit or min(rivals.totals) != 12"
CLASS_THAT_FAILS_SO = agent(step=f"rivals = turn.rivals; {NO_RIVAL_STANDS_ON_12}")
FUNCTION_THAT_FAILS_SO = f"def bot(spot, rivals):\n    {NO_RIVAL_STANDS_ON_12}\n    return 'stand'"


@pytest.mark.parametrize("against", [[], ["ann.py"]])
@pytest.mark.parametrize("source", [FUNCTION_THAT_FAILS_SO, CLASS_THAT_FAILS_SO])
@pytest.mark.long
def test_a_student_replays_a_failure_with_one_file(cli, source, against):
    write({"ann.py": function(11), "bo.py": function(11), "class/cy/mine.py": source})
    entries = ["class", "ann.py", "bo.py"]
    tournament("showdown", entries, against=against, rounds=300, seed=1, report="site")
    assert "raised AssertionError on line" in page_of("class-cy").text
    status, _, err = replayed_alone(cli, "class-cy", "class/cy/mine.py")
    assert (status, "(hosted:mine.py) raised AssertionError" in err) == (1, True)


@pytest.mark.long
def test_a_failure_in_mid_shoe_replays_without_the_rivals_file(cli):
    write({"rival.py": function(20), "cy.py": function(step="assert spot.total != 5")})
    tournament("casino", ["cy.py", "basic"], against="rival.py", rounds=900, seed=1, report="site")
    assert "(hosted:cy.py) raised AssertionError" in replayed_alone(cli, "cy-py", "cy.py").err


@pytest.mark.long
def test_a_failure_by_chance_replays_with_one_file(cli):
    write({"cy.py": function(step="assert random.random() > 0.005"), "rival.py": function()})
    tournament(
        "showdown", ["cy.py", "random"], against="rival.py", rounds=900, seed=1, report="site"
    )
    assert "(hosted:cy.py) raised AssertionError" in replayed_alone(cli, "cy-py", "cy.py").err


@pytest.mark.long
def test_a_habits_replay_needs_no_dealers_file(cli):
    write({"dealer.py": function(15)})
    tournament("duel", ["stand-on:20"], dealer="dealer.py", rounds=50, seed=1, report="site")
    os.remove("dealer.py")
    assert cli(page_of("stand-on-20").commands[0].removeprefix("pitboss")).status == 0


@pytest.mark.long
@pytest.mark.parametrize("game", ["duel", "showdown"])
def test_a_failure_that_needs_earlier_rounds_says_so(cli, game):
    write({"cy.py": "tables = [0] * 3\n" + agent(start="tables.pop()")})
    tournament(game, ["cy.py", "random", "stand-on:17"], rounds=300, seed=1, report="site")
    page = page_of("cy-py")
    assert "depends on earlier rounds" in page.text
    if game == "duel":
        assert "cy.py raised IndexError" in replayed_alone(cli, "cy-py", "cy.py").out
    else:
        assert (page.commands, "the other entrants' files" in page.text) == ([], True)


def follows(habit, total):
    """A bot that stands on this total, but takes the advice of a page's heading."""
    form = r"It (hit|stick)s while (\w+)(?: on (\d+)( or less)?)?, (.*): (\w+) is better"
    _, place, on, or_less, when, better = re.fullmatch(form, habit).groups()

    def bot(spot, rivals):
        lead = max(rivals.totals)
        own = "hit" if spot.total < total else "stick"
        fits = place == ("behind", "level", "ahead")[(spot.total >= lead) + (spot.total > lead)]
        fits &= not on or spot.total == int(on) or bool(or_less and spot.total < int(on))
        fits &= (when == "with play to come") == bool(rivals.to_act or rivals.have_hit)
        return better if fits else own

    return bot


@pytest.mark.parametrize("against", [[], ["stand-on:15"]])
@pytest.mark.parametrize("total", [13, 18])
@pytest.mark.long
def test_following_a_habits_advice_gains(cli, against, total):
    def share(bot):
        seats = [[bot, "stand-on:15"], ["stand-on:15", bot]]
        return sum(odds("showdown", agents=it).seats[n].ev for n, it in enumerate(seats))

    own = f"stand-on:{total}"
    options = {"players": 2, "rounds": 900, "seed": 1, "report": "site"}
    tournament("showdown", [own, "stand-on:15"], against=against, **options)
    page = page_of(f"stand-on-{total}")
    habits = re.findall(r"\d\. (It .*? is better)", page.text)
    assert 0 < len(habits) == len(page.commands) == page.text.count("To replay")
    assert ("at a cost of" in page.text, "--against" in page.text) == (bool(against), not against)
    for habit in habits[:3]:
        assert share(follows(habit, total)) > share(own), habit
    assert cli(page.commands[0].removeprefix("pitboss")).status == 0


@pytest.mark.long
def test_a_casino_page_counts_the_other_habits_and_gives_the_bet():
    bets = "\n    async def bet(self, request): return 7"
    write({"dana.py": agent() + bets})
    tournament("casino", ["dana.py"], rounds=400, seed=1, report="site")
    page = page_of("dana-py")
    assert "Its average bet was 7.00 units. Bets are not graded" in page.text
    assert len(page.commands) == 10
    assert re.search(r"It has \d\d more habits", page.text)


@pytest.mark.long
def test_a_counter_is_not_told_to_stop_insuring():
    """It insures when that pays. The few times that it is wrong, it is wrong by very little."""
    for seed in range(4):
        tournament("casino", ["hilo"], rules="1D", rounds=900, seed=seed, report=f"site{seed}")
        assert "Insurance:" not in page_of("hilo", f"site{seed}").text


@pytest.mark.long
def test_a_failure_on_an_announcement_replays(cli):
    hears = "\n    async def observe(self, it): assert type(it) is not pitboss.GameEnded"
    write({"cy.py": agent() + hears, "rival.py": function()})
    entries = ["cy.py", "random"]
    tournament("showdown", entries, against="rival.py", rounds=30, seed=1, report="site")
    assert "(hosted:cy.py) raised AssertionError" in replayed_alone(cli, "cy-py", "cy.py").err


def test_a_page_with_no_habits_says_why():
    tournament("duel", ["random"], dealer=program(), rounds=9, report="site")
    assert "because only play against a dealer who is a plain function" in page_of("random").text
    kuhn = ROOT / "examples" / "games" / "kuhn.py"
    tournament(kuhn, ["random"], against="random", rounds=9, report="kuhn")
    assert "because the exact odds are known only for" in page_of("random", "kuhn").text


def test_the_grid_names_its_columns_and_keeps_them_few():
    entries = [f"stand-on:{total}" for total in range(9, 22)]
    result = tournament("duel", entries, rounds=50, seed=1, report="site")
    heads = re.findall(r"<thead><tr><th></th>(.*)</tr>", Path("site/index.html").read_text("utf-8"))
    columns = [re.findall(r"<span>(.*?)</span>", head) for head in heads]
    assert [*map(len, columns)] == [7, 6]
    assert columns[0] + columns[1] == [standing.agent for standing in result.standings]
