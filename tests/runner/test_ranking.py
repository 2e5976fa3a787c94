"""A tournament's draw and its ranking are fair."""

import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pitboss import Estimate, tournament
from pitboss.runner.contest import schedule
from pitboss.runner.contest.progress import Form
from pitboss.runner.contest.ranking import rank
from pitboss.runner.contest.terms import Terms
from pitboss.runner.simulation.estimates import student_t
from pitboss.runner.simulation.inputs import read_game, read_table
from tests.support import seeds


def heats(entrants, players, rounds, seed, match=None):
    config = read_table(read_game("showdown", players=players), seed, [[]])
    return schedule.heats(entrants, config, Terms(rounds, match, (), None, has_report=False))


@pytest.mark.parametrize("entrants", [3, 30])
def test_a_match_has_twenty_blocks(entrants):
    fixtures = [it for heat in heats(entrants, 3, 100, 1, match=500) for it in heat]
    assert len({fixture.block for fixture in fixtures}) == 20
    assert {fixture.stint.rounds for fixture in fixtures} == {500}


@given(st.integers(2, 6), st.integers(0, 58), st.integers(1, 400), seeds)
def test_every_entrant_has_every_seat_equally_often(players, more, rounds, seed):
    entrants, games, tables = players + more, Counter(), []
    for heat in heats(entrants, players, rounds, seed):
        assert len({place for fixture in heat for place in fixture.seats}) <= schedule.HEAT + 1
        for fixture in heat:
            assert len({*fixture.seats}) == players
            games.update(dict.fromkeys(enumerate(fixture.seats), fixture.stint.rounds))
            tables.append(fixture.table)
    assert [*games.values()] == [-(-rounds // players)] * entrants * players
    assert len({*tables}) == len(tables)  # so no deal comes twice


def form(name, winnings, rounds=1):
    score = Estimate(sum(winnings) / len(winnings) / rounds)
    return Form(name, score, {block: (rounds, won) for block, won in enumerate(winnings)})


def drawn_by_lot(entrants, players, seed):
    """Equals on the real schedule, where one's win is the others' loss."""
    chance, wins, rounds = random.Random(seed), Counter(), Counter()
    for heat in heats(entrants, players, 300, seed):
        for _, block, seats, stint in heat:
            games = stint.rounds
            rounds.update({(place, block): games for place in seats})
            winners = chance.choices(seats, weights=range(players + 1, 1, -1), k=games)
            wins.update((winner, block) for winner in winners)
    for entrant in range(entrants):
        blocks = {b: (n, wins[e, b]) for (e, b), n in rounds.items() if e == entrant}
        yield Form(str(entrant), Estimate(sum(won for _, won in blocks.values()) / 300), blocks)


@pytest.mark.parametrize(
    ("entrants", "players", "contests"), [(2, 2, 600), (4, 3, 400), (12, 6, 100)]
)
def test_equals_are_separated_in_about_one_contest_in_twenty(entrants, players, contests):
    ranked = (rank([*drawn_by_lot(entrants, players, seed)]) for seed in range(contests))
    separated = sum(any(standing.rank > 1 for standing in standings) for standings in ranked)
    assert 0 < separated <= 0.05 * contests + 2 * (0.05 * 0.95 * contests) ** 0.5


@pytest.mark.parametrize("game", ["showdown", "duel"])
def test_identical_bots_tie_at_real_tables(game):
    bot = "stand-on:17" if game == "showdown" else "random"
    contests = (tournament(game, [bot] * 3, rounds=30, seed=seed) for seed in range(20))
    assert sum(any(s.rank > 1 for s in result.standings) for result in contests) <= 2


def test_a_better_bot_is_found():
    result = tournament("showdown", ["stand-on:21", "stand-on:17"], rounds=400, seed=1)
    assert [(s.rank, s.agent, s.tied_with) for s in result.standings] == [
        (1, "stand-on:17", []),
        (2, "stand-on:21", []),
    ]


def test_a_rank_counts_only_those_shown_to_be_better():
    forms = [
        form("low", [0.1, -0.1] * 10),
        form("wild", [9.5, 9.5, -8.5, -8.5] * 5),
        form("high", [0.9, 1.1] * 10),
    ]
    assert [(s.rank, s.worst_rank, s.agent, s.tied_with) for s in rank(forms)] == [
        (1, 2, "high", ["wild"]),
        (1, 3, "wild", ["high", "low"]),
        (2, 3, "low", ["wild"]),
    ]


@pytest.mark.parametrize(
    ("risk", "freedom", "published"),
    [(0.05, 1, 12.706), (0.05, 2, 4.303), (0.01, 9, 3.250), (0.001, 30, 3.646), (0.05, 120, 1.980)],
)
def test_the_critical_values_are_students(risk, freedom, published):
    assert student_t(freedom, risk) == pytest.approx(published, abs=0.001)
