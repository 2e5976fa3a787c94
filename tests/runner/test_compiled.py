"""The compiled engine gives exactly the agent table's results."""

import itertools
import random
import sys
from functools import partial

import numba
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pitboss import (
    Action,
    CardCounter,
    Count,
    Deviation,
    InputError,
    RoundEnded,
    ShoeStarted,
    compare,
    play,
    simulate,
)
from pitboss.agents.counting.systems import SYSTEMS
from pitboss.runner.simulation.compiled.kernels import loading
from pitboss.runner.simulation.compiled.kernels.memory import JIT_OPTIONS
from tests import bots
from tests.support import DATA, rule_sets, run_program, seeds


def quirky(salt, spot):
    """A pure strategy that depends on all of a spot, and splits more often than not."""
    choices = sorted(spot.legal)
    facts = (salt, spot.total, spot.soft, spot.pair, spot.upcard, spot.to_beat, choices)
    chance = random.Random(repr(facts))
    if Action.SPLIT in choices and chance.random() < 0.8:
        return Action.SPLIT
    return chance.choice(choices)


def both_engines(run, **table):
    reports = [run(**table, engine=engine, workers=1) for engine in ("agents", "compiled")]
    slow, fast = (report.to_dict() | {"engine": None, "seconds": None} for report in reports)
    assert fast == slow


strategies = st.builds(partial, st.just(quirky), st.integers(0, 99)) | st.sampled_from(
    ["stand-on:0", "stand-on:17", "stand-on:22"]
)


def balanced(low):
    """Tags for 2 to 9, and for tens and aces so that a deck sums to 0."""
    ten = -round(sum(low) / 4)
    return dict(enumerate([*low, ten, -sum(low) - 4 * ten], start=2))


deviations = st.builds(
    Deviation,
    st.sampled_from(["stand", "double", "split", "surrender"]),
    st.integers(8, 20),
    st.sampled_from([6, 10, 11]),
    st.integers(-3, 3),
    st.booleans(),
)
counters = st.just("hilo") | st.fixed_dictionaries(
    {
        "tags": st.lists(st.sampled_from([-1, -0.5, 0, 1]), min_size=8, max_size=8).map(balanced),
        "ramp": st.lists(st.sampled_from([0, 1, 5, 10_000]), min_size=1, max_size=4),
        "insure_at": st.none() | st.integers(-2, 2),
        "deviations": st.lists(deviations, max_size=12),
    }
).map(lambda tables: type("Counter", (CardCounter,), tables))
HANDS = ["16", "15", "12", "11", "A7", "8,8", "TT", "5,5", "AA"]
CELLS = list(itertools.product(HANDS, ["6", "T", "A"], ["stand", "double", "surrender"]))
CELLS += itertools.product(HANDS[-4:], ["6", "T"], ["split"])
counts = st.builds(
    Count,
    system=st.sampled_from([*SYSTEMS]),
    count=st.sampled_from([None, "true", "running"]),
    start=st.sampled_from([None, None, -2.5, 100]),
    decks=st.sampled_from(["exact", "half", "whole"]),
    rounding=st.sampled_from(["floor", "truncate", "nearest"]),
    ace_side_count=st.sampled_from([None, 1.5, -2]),
    insure=st.just(False) | st.integers(-2, 2),
    bets=st.none() | st.dictionaries(st.integers(-12, 12), st.integers(0, 50), min_size=1),
    plays=st.dictionaries(
        st.sampled_from(CELLS), st.sampled_from(["-2", "0", "1", "below 0", "below 2"]), min_size=20
    ).map(lambda plays: ["{} v {}: {} {}".format(*cell, at) for cell, at in plays.items()]),
)
# Each set of rules needs its own basic strategy, so counters meet only a few.
COUNTED_RULES = ["1D H17 LS RSA HSA", "2D ENHC LS NDAS D9 SPL2 6:5", "6D", "6D ENHC OBO ES"]


@st.composite
def tables(draw, rivals):
    game = draw(st.sampled_from(["showdown", "duel", "casino", "casino", "casino"]))
    players = draw(st.integers(*{"showdown": (2, 6), "duel": (1, 1), "casino": (1, 7)}[game]))
    table, agents = {"game": game, "players": players, "seed": draw(seeds)}, strategies
    if game == "casino":
        table["penetration"] = draw(st.sampled_from([0, 0.5, 0.9, 1]))
        table["limits"] = draw(st.sampled_from([None, None, "2-6", "0-0"]))
        if rivals or draw(st.booleans()):
            table["rules"] = draw(st.sampled_from(COUNTED_RULES))
            agents |= (
                counters | counts | st.sampled_from(["basic", DATA / "charts" / "basic-h17.csv"])
            )
        else:
            table["rules"] = draw(rule_sets)
    if game != "showdown":
        table["dealer"] = draw(st.none() | strategies)
        table["remove_luck"] = draw(st.booleans())
    count = draw(st.integers(2, 3)) if rivals else players
    return table | {"agents": draw(st.lists(agents, min_size=count, max_size=count))}


def sweep(quick, long):
    """How many examples a property gets in `make test`, and how many in `make validate`."""
    return pytest.mark.parametrize("examples", [quick, pytest.param(long, marks=pytest.mark.long)])


@sweep(25, 80)
def test_simulate_is_equal_on_both_engines(examples):
    @settings(max_examples=examples)
    @given(tables(rivals=False))
    def check(table):
        both_engines(simulate, **table, tables=2, rounds=120)

    check()


@sweep(12, 40)
def test_compare_is_equal_on_both_engines(examples):
    @settings(max_examples=examples)
    @given(tables(rivals=True))
    def check(table):
        both_engines(compare, **table, tables=2, rounds=120)

    check()


@sweep(8, 25)
def test_the_automaton_is_equal_too(examples):
    @settings(max_examples=examples)
    @given(rule_sets, st.sampled_from([0, 0.75, 1]), strategies, st.none() | strategies, seeds)
    def check(rules, penetration, agent, dealer, seed):
        table = {"agents": [agent], "dealer": dealer, "rules": rules, "penetration": penetration}
        table["limits"] = (seed % 3, 9)
        both_engines(simulate, game="casino", **table, seed=seed, tables=3, rounds=500)

    check()


@settings(max_examples=12)
@given(st.lists(counts, min_size=3, max_size=3), st.sampled_from(COUNTED_RULES[:3]), seeds)
def test_counts_are_equal_too(agents, rules, seed):
    table = {"agents": agents, "rules": rules, "penetration": 1 - seed % 2 / 4, "seed": seed}
    both_engines(simulate, game="casino", **table, tables=2, rounds=250)


def test_equality_holds_through_resplits_and_dry_shoes():
    agents = ["hilo", *(partial(quirky, salt) for salt in range(6))]
    table = {"game": "casino", "agents": agents, "rules": COUNTED_RULES[0], "penetration": 1}
    messages = play(**table, seed=1, rounds=150).messages
    hands = {len(seat.hands) for m in messages if isinstance(m, RoundEnded) for seat in m.seats}
    assert hands == {1, 2, 3, 4}
    assert any(isinstance(m, ShoeStarted) and m.origin == "discards" for m in messages)
    both_engines(simulate, **table, seed=1, tables=1, rounds=150, remove_luck=True)


def test_threads_change_nothing():
    run = partial(simulate, "casino", agents=["hilo"], rounds=1e6, seed=1, engine="compiled")
    assert run(workers=1).seats == run(workers=3).seats


def test_the_largest_bets_do_not_overflow():
    class Minnow(CardCounter):
        ramp = (1,)

    class Whale(Minnow):
        ramp = (10_000,)

    # This dealer nearly always goes bust, so each shoe wins about as much as a shoe can.
    table = {"dealer": "stand-on:22", "rules": "8D", "penetration": 1, "rounds": 4e6, "seed": 1}
    small, large = (
        simulate("casino", agents=[bot], **table, engine="compiled", remove_luck=True)
        for bot in (Minnow, Whale)
    )
    assert (60 * large.seats[0].net) ** 2 / large.shoes > 2**64
    assert large.seats[0].net == 10_000 * small.seats[0].net
    assert large.seats[0].ev.margin == pytest.approx(10_000 * small.seats[0].ev.margin)
    sharp = [run.seats[0].adjusted_ev.margin for run in (small, large)]
    assert sharp[1] == pytest.approx(10_000 * sharp[0])
    assert large.seats[0].sd == pytest.approx(10_000 * small.seats[0].sd)


def test_a_fault_in_a_spot_that_never_comes_up_is_none():
    def fails_after_a_hit(spot):
        return "stand" if Action.DOUBLE in spot.legal else 1 / 0

    both_engines(simulate, game="casino", agents=[fails_after_a_hit], seed=1, rounds=300)


class Bettor(CardCounter):
    async def bet(self, request):
        return 2


class Moody(CardCounter):
    def __init__(self):
        self.ramp = (1, 8) if self.rng.random() < 0.99 else (1,)


def impure(spot, calls=itertools.count()):  # noqa: B008
    return "hit" if next(calls) % 7 == 0 else "stand"


@pytest.mark.parametrize(
    ("agent", "reason"),
    [
        ("random", "random cannot be compiled: it is an Agent"),
        (bots.Timid, "Timid cannot be compiled"),
        (Bettor, "overrides `bet`"),
        (Moody, "uses `rng`"),
        (impure, "not pure"),
    ],
)
def test_what_is_not_data_is_refused(agent, reason):
    with pytest.raises(InputError, match=reason):
        simulate("casino", agents=[agent], engine="compiled")


@pytest.mark.parametrize(
    ("module", "option", "extra"),
    [
        ("numba", "--engine=compiled", "fast"),
        ("distributed", "--scheduler=unused", "cluster"),
        ("matplotlib", "--plot=unused.png", "plot"),
    ],
)
def test_a_missing_extra_says_how_to_install_it(module, option, extra):
    without = f"import sys; sys.modules[{module!r}] = None; import pitboss.__main__ as m; m.main()"
    line = (sys.executable, "-c", without, "simulate", "duel", "--rounds=50")
    assert run_program(*line).status == 0
    status, _, err = run_program(*line, option)
    assert (status, err.count("\n")) == (2, 1)
    assert f'pip install ".[{extra}]"' in err


def stand_in(number):
    return number + 1


@pytest.mark.parametrize("damage", [b"", b"not a pickle", None], ids=["empty", "junk", "folder"])
@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_broken_cache_just_compiles_and_only_a_compilation_says_so(
    tmp_path, monkeypatch, damage, suffix
):
    def compilations():
        notes = []
        monkeypatch.setattr(loading, "_loaded", {})
        assert loading.load(stand_in, (1,), lambda: notes.append("compiling"))(1) == 2
        return len(notes)

    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    assert [compilations(), compilations()] == [1, 0]
    (file,) = tmp_path.rglob(f"*.{suffix}")
    file.unlink()
    file.mkdir() if damage is None else file.write_bytes(damage)
    assert [compilations(), compilations()] == [1, damage is None]


def test_numba_still_turns_off_reference_counts_by_its_private_option():
    with pytest.raises(numba.NumbaError, match="NRT required but not enabled"):
        numba.njit(**JIT_OPTIONS)(lambda: [1])()
