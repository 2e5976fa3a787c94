"""Counts, their SPECs and their files. None of these has to derive its plays."""

import math
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pitboss import Count, Deviation, InputError, Rules, Turn, play, simulate
from pitboss.agents.counting.counter import CountedBet
from pitboss.agents.counting.defaults import playbook_for
from pitboss.agents.counting.files import file_text, read_counter_file
from pitboss.agents.counting.scale import DECK_STEPS, ROUNDINGS, RUNNING, count_from
from pitboss.agents.counting.systems import SYSTEMS
from tests.support import DATA, REFERENCE

STORED = DATA / "counters" / "version-1.toml"
BASIC = {"plays": [], "insure": False}


def book(rules="", **keys):
    return playbook_for(Count(**BASIC | keys), Rules(rules))


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "mine.toml").write_bytes(text.encode(encoding))
    return read_counter_file(str(tmp_path / "mine.toml")).count


@given(
    st.integers(-90, 90),
    st.integers(0, 416),
    st.sampled_from([RUNNING, *DECK_STEPS.values()]),
    st.sampled_from(ROUNDINGS),
    st.integers(-4, 4),
    st.integers(0, 32),
)
def test_a_count_is_what_fractions_give(halves, unseen, step, rounding, side, aces):
    def nearest(number):
        return math.floor(number + Fraction(1, 2))

    running = Fraction(halves, 2) + Fraction(side, 2) * (aces - Fraction(unseen, 13))
    decks = Fraction(max(nearest(Fraction(unseen, step)), 1) * step, 52) if step else 1
    rounded = {"floor": math.floor, "truncate": math.trunc, "nearest": nearest}[rounding]
    found = count_from(halves, unseen, step, ROUNDINGS.index(rounding), side, aces)
    assert found == rounded(running / decks)


@pytest.mark.parametrize("name", SYSTEMS)
def test_a_built_in_has_the_published_tags_and_bets_from_1_to_12(name):
    published = REFERENCE["counts"]["systems"][name]
    for decks in (1, 6):
        mine = book(f"{decks}D", system=name)
        start = {"ko": 4 - 4 * decks, "red7": -2 * decks}.get(name, 0)
        assert [tag / 2 for tag in mine.scale.tags] == published["tags"]
        assert mine.scale.ace_side / 2 == published.get("ace_side_count", 0)
        assert (mine.scale.start / 2, mine.scale.is_running) == (start, "start" in published)
        assert [bet for _, bet in mine.bets] == [1, 2, 4, 8, 12]
        assert mine.bet_at(start) == 1


def test_the_usual_bets_follow_the_start():
    assert book(system="ko", start=0).bets == tuple((c + 20, b) for c, b in book(system="ko").bets)


def test_aces_move_the_bet_and_not_the_play():
    # The first round leaves a running count of 0, with all 4 aces in 48 cards.
    count = Count("hiopt1", ace_side_count=10, bets={0: 1, 3: 5}, insure=1, plays=[])
    game = play("casino", agents=[count], rules="1D", cards="9 8 8 9  8 A 9 7")
    assert [m.true_count for m in game.messages if isinstance(m, CountedBet)] == [0, 3]
    assert (game.rounds[1].seats[0].bet, game.rounds[1].seats[0].insured) == (5, False)


@pytest.mark.parametrize(
    ("plays", "cards", "upcard", "below", "at"),
    [
        (["pair 8 v 10: surrender 2"], "8 8", 10, "split", "surrender"),
        (["pair 8 v 10: surrender 2"], "9 7", 10, "surrender", "surrender"),
        (["hard 16 v 10: surrender 2"], "8 8", 10, "split", "split"),
        (["8,8 v T: stand 2"], "8 8", 10, "split", "stand"),
        (["17 v A: surrender below 2"], "K 7", "A", "surrender", "stand"),
        (["A7 vs 2: double 2"], "A 7", 2, "stand", "double"),
        (["soft 18 v A: stand 2"], "A 7", "A", "hit", "stand"),
        (["AA v A: split 2"], "A A", "A", "hit", "split"),
        (["55 v 10: double 2", "10 v 10: double -5"], "5 5", 10, "hit", "double"),
        (["55 v 10: double 2"], "6 4", 10, "hit", "hit"),
    ],
)
def test_plays_on_both_sides_of_their_index(plays, cards, upcard, below, at):
    strategy, spot = book("LS", plays=plays).strategy, Turn.of(cards, upcard, "LS").spot
    assert [strategy(spot, 1), strategy(spot, 2)] == [below, at]


def test_hilo_is_the_same_however_it_is_written(tmp_path):
    (tmp_path / "hilo.toml").write_text('system = "hilo"')
    agents = ["hilo", "hilo:1=1, +2=2,3=4,4=8,5=12", tmp_path / "hilo.toml", Count()]
    runs = (simulate("casino", agents=[a], rules="H17 LS", rounds=400, seed=1) for a in agents)
    first, *others = (run.to_dict()["seats"][0] | {"agent": None} for run in runs)
    assert others == [first] * 3


def test_a_bet_holds_up_to_the_next_and_the_lowest_holds_below():
    mine = book(bets={4: 12, -2: 0, -1: 1, 2: 4})
    assert list(map(mine.bet_at, (-9, -2, -1, 1, 2, 3, 4, 9))) == [0, 0, 1, 1, 4, 4, 12, 12]


def test_a_report_is_by_the_counter_s_own_count(cli, tmp_path):
    (tmp_path / "ko.toml").write_text('system = "ko"\nplays = []\ninsure = 3')
    out = cli("simulate casino --rounds 300 --seed 1 --agent", tmp_path / "ko.toml").out
    assert "Running count" in out
    assert "\n-20  " in out
    assert "(running count -20)" in cli("play casino --rounds 1 --agent", tmp_path / "ko.toml").out


def test_a_stored_file_reads_as_the_same_value_in_python(tmp_path):
    count = Count(
        "hiopt2",
        tags={2: 1, 3: 1, 4: 2, 5: 2, 6: 1, 7: 1, 10: -2},
        count="true",
        start=0,
        decks="half",
        rounding="truncate",
        ace_side_count=2,
        insure=3,
        bets={-2: 0, -1: 1, 2: 4, 4: 12},
        plays=[
            Deviation("stand", 16, 10, 0),
            Deviation("surrender", 16, 10, 2, pair=True),
            Deviation("surrender", 17, 11, 2, below=True),
        ],
    )
    assert read_counter_file(str(STORED)).count == count
    for mine in (playbook_for(count, Rules()), book(system="red7"), book(insure=0)):
        saved = read(tmp_path, file_text(mine.as_count(), Rules()))
        assert playbook_for(saved, Rules()) == mine


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_people_type_it(tmp_path, encoding):
    typed = """System = "Hi-Opt II"
        Count = true
        START = 0.0
        Decks = \u201cHalf\u201d
        rounding = 'Truncate'
        ace-side-count = 2
        Insure = +3
        Plays = ["16 v T: Stand 0", "16 vs. J stand at +0", "8-8 vs K: R 2+", "H17 v a: sur < +2",]
        [Tags]
        2 = +1
        3 = 1
        4 = 2
        5 = 2
        6 = 1
        7 = 1
        j = \u22122
        T = -2
        [bets]
        +4 = 12
        -2 = 0
        -1 = 1
        "+2" = 4
    """
    assert (
        read(tmp_path, typed.replace("\n", "\r\n"), encoding)
        == read_counter_file(str(STORED)).count
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("version = 3\nnew = 1", "version 3 needs a newer Pitboss"),
        ("rules = 6", "rules: must be text"),
        ('rules = "6D S18"', "rules: 'S18' is not a rule"),
        ('[bets]\n1 = 1\nrules = "2D"', "bets: rules is inside this table"),
        ("ramp = [1]", "'ramp' is not a key. Allowed: version, system"),
        ("start = 1\nStart = 2", "start is given twice"),
        ("system = zen", "line 1.*system = zen.*Text needs quotes"),
        ("tags = { 2 = .5 }", "Write a half as 0.5"),
        ("bets = {\n1 = 1,\n}", "line 1.*must be on one line"),
        ('system = "uston"', "system: must be one of hilo, ko"),
        ("tags = { 2 = 0.3 }", "tags: the tag of 2 must be a whole number or a half"),
        ("tags = { 12 = 1 }", "tags: '12' is not a card"),
        ("tags = { T = -1, K = -2 }", "tags: 10 has two tags"),
        ("tags = [1, 1]", "tags: must be a table"),
        ("start = nan", "start: must be"),
        ("decks = 6", "decks: must be one of exact, half, whole"),
        ("insure = true", "insure: unless it is false"),
        ("insure = 2.4", "insure: .* whole number"),
        ("bets = {}", "bets: must be a table"),
        ("bets = { 1 = -1 }", "bets: the bet at 1 must be"),
        ("bets = { 1.5 = 2 }", "bets: each count must be whole, not 1.5"),
        ("[bets]\n1 = 1\ninsure = 3", "bets: insure is inside this table"),
        ('plays = "16 v 10: stand 0"', "plays: must be a list"),
        ('plays = ["16 v 10: stand"]', "plays: in '16 v 10: stand', there is no play"),
        ('plays = ["16 v 10: stand 0-"]', "there is no play"),
        ('plays = ["16 v 10: stand 1.5"]', "the index must be a whole number"),
        ('plays = ["16 v 12: stand 0"]', "'12' is not an upcard"),
        ('plays = ["21 v 2: stand 0"]', "nobody is asked about 21"),
        ('plays = ["16 v 10: split 0"]', "only a pair can be split"),
        ('plays = ["16 v 10: hit 0"]', "a hit has no index"),
        ('plays = ["16 v 10: stand above 0"]', "'stand above' is not stand"),
        ('plays = ["16 v T: stand 0", "hard 16 v 10: stand 1"]', "plays: .* disagree"),
        ('plays = ["88 v T: split 0", "pair 8 v 10: split below 0"]', "plays: .* disagree"),
    ],
)
def test_a_bad_file_is_refused_with_the_key_and_the_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"mine.toml: .*{cause}"):
        read(tmp_path, text)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("casino --agent zen:1=2,4", "'4' has none"),
        ("casino --agent zen:1=2,1=3", "the count 1 has two bets"),
        ("casino --agent ko:1=1,000", "Write a thousand as 1000"),
        ("casino --agent missing.toml", "Cannot read the counter file missing.toml"),
        ("duel --agent ko", "ko can only be a player (--agent) in casino"),
    ],
)
def test_a_bad_spec_is_refused(cli, line, cause):
    status, _, err = cli(f"play {line}")
    assert status == 2
    assert cause in err
