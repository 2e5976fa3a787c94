from dataclasses import FrozenInstanceError
from fractions import Fraction

import pytest

from pitboss import Card, InputError, Rules, Turn, play
from pitboss.table.cards import parse_cards


def test_cards_are_read_in_every_spelling():
    cards = parse_cards("AS 10h,Td K♠ q♥\ufe0f", decks=1)
    assert [card.code for card in cards] == ["AS", "10H", "10D", "KS", "QH"]
    assert [card.value for card in cards] == [11, 10, 10, 10, 10]
    assert str(cards[1]) == "10 Hearts"


def test_a_bare_rank_takes_a_suit_that_is_left():
    assert len(set(parse_cards("7 7 7 7H", decks=1))) == 4


@pytest.mark.parametrize(
    ("text", "complaint"),
    [("AS AS", "2 copies of A Spades"), ("2 2 2 2 2", "5 copies"), ("1X", "'1X'"), (" ", "No")],
)
def test_bad_cards_are_named(text, complaint):
    with pytest.raises(InputError, match=complaint):
        parse_cards(text, decks=1)


def test_a_repr_rebuilds_its_object():
    for value in (Card("10", "Clubs"), Rules("2d, h17 ls 6:5")):
        assert eval(repr(value)) == value


def test_rules_come_in_any_order_and_case():
    rules = Rules("ls,h17 2D  6:5")
    assert str(rules) == "2D H17 DAS LS 6:5"
    assert rules.natural_pays == Fraction(6, 5)
    assert Rules() == Rules("6D S17 DAS DA2 NS SPL3 NRSA NHSA PEEK 3:2")


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("9D", "'9D' is not a rule.*1D to 8D"),
        ("H17 S17", "contradict"),
        ("ENHC LS ES", "contradict"),
        *((rule, f"{rule} needs ENHC.*ENHC OBO ES") for rule in ("ES", "ES10", "OBO")),
    ],
)
def test_bad_rules_are_named(text, complaint):
    with pytest.raises(InputError, match=complaint):
        Rules(text)


def test_a_hand_cannot_be_altered():
    turn = next(m for m in play(seed=1).messages if isinstance(m, Turn))
    with pytest.raises(FrozenInstanceError):
        turn.hand.total = 21
