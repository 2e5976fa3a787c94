"""What holds at any table, whatever its agents do."""

from collections import Counter
from fractions import Fraction
from itertools import islice

from hypothesis import given
from hypothesis import strategies as st

from pitboss import (
    Agent,
    BetRequest,
    CardShown,
    RoundAbandoned,
    RoundEnded,
    Rules,
    ShoeStarted,
    Turn,
    play,
)
from pitboss.table.cards import DECK
from pitboss.table.messages import ActionTaken, CardHidden, InsuranceTaken, RoundStarted, WentBust
from pitboss.table.questions import Answer, Question
from pitboss.table.shoe import shoe_key, shuffled
from tests.support import rule_sets, seeds


class Witness(Agent):
    """Plays at random, and keeps all that it is told and asked."""

    def __init__(self):
        self.got = []

    async def observe(self, message):
        self.got.append(message)

    async def decide(self, turn):
        self.got.append(turn)
        return "split" if "split" in turn.legal else self.rng.choice(sorted(turn.legal))

    async def bet(self, request):
        self.got.append(request)
        return self.rng.choice([0, 1, 7, 10_000])

    async def insure(self, request):
        self.got.append(request)
        return self.rng.random() < 0.5


def table_of(game, players, **more):
    return st.fixed_dictionaries({"game": st.just(game), "players": players, "seed": seeds, **more})


showdowns = table_of("showdown", st.integers(2, 6))
casinos = table_of(
    "casino", st.integers(1, 7), rules=rule_sets, penetration=st.sampled_from([0.3, 0.75, 1])
)
tables = showdowns | table_of("duel", st.just(1)) | casinos


def witness(table):
    """Plays a shoe to its end. Returns its messages, and the witnesses by seat."""
    seats = {seat: Witness() for seat in range(1, table["players"] + 1)}
    dealer = None if table["game"] == "showdown" else Witness()
    messages = play(**table, agents=list(seats.values()), dealer=dealer).messages
    assert isinstance(messages[-1], RoundEnded | RoundAbandoned)
    return messages, seats | ({0: dealer} if dealer else {})


def rounds_in(messages):
    starts = [place for place, m in enumerate(messages) if isinstance(m, RoundStarted)]
    return [messages[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]


def cards_in(messages):
    return Counter(m.card for m in messages if isinstance(m, CardShown))


@given(tables)
def test_no_card_is_lost_or_dealt_twice(table):
    messages, _ = witness(table)
    shoe = shuffled(DECK * (messages[0].size // 52), shoe_key(table["seed"], 1, 1))
    discards = Counter()
    for played in rounds_in(messages):
        shown, ended = cards_in(played), played[-1]
        if isinstance(ended, RoundAbandoned):
            assert shown <= discards + Counter(shoe)
            continue
        hands = [hand for seat in ended.seats for hand in seat.hands] + [ended.dealer]
        assert shown == Counter(card for hand in hands if hand for card in hand.cards)
        fresh = Counter(islice(shoe, shown.total()))
        assert fresh <= shown
        assert shown - fresh <= discards
        assert (shown != fresh) == any(isinstance(m, ShoeStarted) for m in played)
        discards += shown


@given(tables)
def test_each_seat_gets_the_announcements_and_its_own_questions_alone(table):
    messages, seats = witness(table)
    for seat, agent in seats.items():
        assert agent.got == [
            m
            for m in messages
            if not isinstance(m, Answer) and (not isinstance(m, Question) or m.seat == seat)
        ]


@given(tables)
def test_players_decide_and_bet_before_they_could_gain_from_a_card(table):
    for played in rounds_in(witness(table)[0]):
        for place, message in enumerate(played):
            shown = cards_in(played[:place])
            if isinstance(message, BetRequest):
                assert not shown
                assert CardHidden(0) not in played[:place]
            elif isinstance(message, Question) and message.seat:
                dealers = [m for m in played[:place] if isinstance(m, CardShown) and m.seat == 0]
                assert len(dealers) == (table["game"] != "showdown")
                hands = [message.hand, *getattr(message, "others", ())]
                assert Counter(card for hand in hands for card in hand.cards) <= shown


@given(tables)
def test_nobody_is_asked_out_of_turn_or_once_done(table):
    for played in rounds_in(witness(table)[0]):
        turns = [m for m in played if isinstance(m, Turn)]
        assert all(turn.hand.total < 21 for turn in turns)
        if table["game"] != "showdown":
            asked = [turn.seat or 99 for turn in turns]
            assert asked == sorted(asked)
            continue
        still_in, last = set(range(1, table["players"] + 1)), 0
        for message in played:
            if isinstance(message, WentBust):
                still_in.remove(message.seat)
            elif isinstance(message, Turn):
                assert message.seat == min(still_in, key=lambda seat: (seat <= last, seat))
                last = message.seat


def worked_out_net(played, result, dealer, rules):
    """Settles a seat afresh, from what was announced."""
    acts = [m.action for m in played if isinstance(m, ActionTaken) and m.seat == result.seat]
    turns = [m for m in played if isinstance(m, Turn) and m.seat == result.seat]
    doubled = [turn.hand.cards for turn, act in zip(turns, acts, strict=True) if act == "double"]
    dealers_natural = dealer.total == 21 and len(dealer.cards) == 2
    net = Fraction(0)
    if InsuranceTaken(result.seat) in played:
        net += 1 if dealers_natural else Fraction(-1, 2)
    if not acts and result.hands[0].total == 21:
        return net if dealers_natural else net + rules.natural_pays
    if "surrender" in acts and (rules.has("ES") or rules.has("ES10")):
        return net - Fraction(1, 2)
    if dealers_natural and rules.has("OBO"):
        return net - 1
    for hand in result.hands:
        stake = 1
        if hand.cards[:-1] in doubled:
            doubled.remove(hand.cards[:-1])
            stake = 2
        if dealers_natural or hand.total > 21:
            net -= stake
        elif "surrender" in acts:
            net -= Fraction(1, 2)
        elif dealer.total > 21 or hand.total != dealer.total:
            net += -stake if hand.total < dealer.total <= 21 else stake
    return net


@given(casinos)
def test_casino_pays_exactly_what_was_staked_and_won(table):
    for played in rounds_in(witness(table)[0]):
        for result in getattr(played[-1], "seats", ()):
            net = worked_out_net(played, result, played[-1].dealer, Rules(table["rules"]))
            assert result.net == result.bet * net
            assert result.outcome == ("win" if net > 0 else "loss" if net < 0 else "push")


@given(showdowns)
def test_showdown_gives_out_one_win(table):
    ended = witness(table)[0][-1]
    anyone_left = any(not seat.hands[0].bust for seat in ended.seats)
    assert sum(seat.net for seat in ended.seats) == anyone_left
