from collections import Counter
from itertools import islice, pairwise

import pytest

from pitboss import CardShown, play
from pitboss.table.shoe import shoe_key, shuffled, word


def order(seed, table, shoe):
    return shuffled(range(52), shoe_key(seed, table, shoe))


def is_flat(counts, cells, freedom):
    """A chi-squared test, to about four standard deviations either way."""
    expected = counts.total() / cells
    statistic = sum(count**2 for count in counts.values()) / expected - counts.total()
    return abs(statistic - freedom) < 4 * (2 * freedom) ** 0.5


def test_the_generator_is_splitmix64():
    assert [word(0, 1), word(0, 2)] == [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4]


@pytest.mark.parametrize(
    ("game", "place", "cards"),
    [
        ("showdown", {"seed": 1}, "6C 8C 7D 10S 6D AH"),
        ("duel", {"seed": 1}, "6H 4S 7D KS JS 3H"),
        ("duel", {"seed": 2**64 - 1, "table": 17, "shoe": 3}, "JD 7C KS 8D QS JD"),
    ],
)
def test_a_seed_deals_the_cards_that_it_always_has(game, place, cards):
    shown = [m.card.code for m in play(game, **place).messages if isinstance(m, CardShown)]
    assert " ".join(shown[:6]) == cards


def test_every_card_is_as_likely_in_every_place():
    counts = Counter(pair for shoe in range(1, 8001) for pair in enumerate(order(1, 1, shoe)))
    assert is_flat(counts, 52 * 52, 52 * 51)


@pytest.mark.parametrize("step", [(1, 0, 0), (0, 1, 0), (0, 0, 1), (1, -1, 0), (0, 1, -1)])
def test_neighbouring_shoes_are_unrelated(step):
    places = ([50_000 + n * change for change in step] for n in range(30_000))
    tops = [next(order(*place)) for place in places]
    assert is_flat(Counter(pairwise(tops)), 52 * 52, 52 * 52 - 1)


def test_the_two_picks_from_one_word_are_unrelated():
    counts = Counter(tuple(islice(order(1, 1, shoe), 2)) for shoe in range(30_000))
    assert is_flat(counts, 52 * 51, 52 * 51 - 1)
