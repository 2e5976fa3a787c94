"""Casino: 1 to 7 players against the house, with bets, insurance, doubles, splits and surrender."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache, partial

from pitboss.table.cards import ACE, Card
from pitboss.table.choices import NO_INFO
from pitboss.table.games.croupier import (
    CARDS_SHOWN,
    Announce,
    Croupier,
    action_taken,
    card_hidden,
    card_turned_over,
    outcome_of,
    went_bust,
)
from pitboss.table.games.game import MAX_SEATS, Game, GameConfig, Steps
from pitboss.table.hands import BLACKJACK, NO_CARDS, Hand
from pitboss.table.messages import (
    DEALER,
    BetPlaced,
    CasinoResult,
    DealerPeeked,
    InsuranceTaken,
    Outcome,
    RoundEnded,
    ShoeStarted,
    new_casino_result,
    new_round_ended,
)
from pitboss.table.money import to_units
from pitboss.table.questions import InsuranceRequest, Turn, new_bet_request, new_turn
from pitboss.table.rules import Rules, legal_actions
from pitboss.table.settlement import (
    SURRENDERED,
    awaits_dealer,
    chips_won,
    finish_of,
    insurance_won,
)
from pitboss.table.shoe import OutOfCards
from pitboss.table.spots import HIT, HIT_OR_STAND, STAND, Action

Finishes = tuple[tuple[int, int], ...]  # each hand's finish, and the opening bets that ride on it
_bet_placed, _dealer_peeked = map(lru_cache(maxsize=1024), (BetPlaced, DealerPeeked))


def finish(hand: Hand, unsplit: bool = True) -> int:
    return finish_of(hand.total, unsplit and len(hand.cards) == 2)


@lru_cache(maxsize=64)
def _remembering(
    rules: Rules,
) -> tuple[Callable[..., frozenset[Action]], Callable[..., tuple[int, tuple[Outcome, ...]]]]:
    """Few cases come up, and looking one up is several times quicker than working it out."""
    return cache(partial(legal_actions, rules)), lru_cache(4096)(partial(_won, rules))


def _won(
    rules: Rules, finishes: Finishes, dealer: int, insured: bool
) -> tuple[int, tuple[Outcome, ...]]:
    """The chips that a box wins for a bet of 1, and how each of its hands ends."""
    winnings = [
        chips_won(rules, hand, stake, dealer, is_first=not place)
        for place, (hand, stake) in enumerate(finishes)
    ]
    return sum(winnings) + insured * insurance_won(dealer), tuple(map(outcome_of, winnings))


@dataclass(slots=True)
class Box:
    """One seat's part in a round. Each split adds a hand."""

    seat: int
    bet: int
    hands: list[Hand]
    insured: bool = False
    finishes: Finishes = ()  # of the hands that are played out


class Casino(Game):
    """It needs more than `Game.play` offers, so it has a croupier of its own."""

    name = "casino"
    player_counts = range(1, MAX_SEATS + 1)
    default_player = "basic"
    default_dealer = "house"
    whole_shoe = True


class CasinoCroupier(Croupier):
    boxes: list[Box]
    dealer: Hand
    hole_card: Card

    def __init__(self, config: GameConfig, announce: Announce) -> None:
        super().__init__(config, announce)
        self.rules = config.rules
        self._legal_actions, self._won = _remembering(config.rules)

    def play(self) -> Steps[RoundEnded]:
        yield from self.take_bets()
        self.deal_opening_cards()
        if self.dealer.total == ACE:
            yield from self.offer_insurance()
        found_natural, dealer_plays = self.peek_finds_natural(), False
        for box in self.boxes:
            for place, _ in enumerate(box.hands):  # splits lengthen the list
                stake = 1 if found_natural else (yield from self.play_hand(box, place))
                ending = finish(box.hands[place], len(box.hands) == 1), stake
                box.finishes += (ending,)
                dealer_plays |= not found_natural and awaits_dealer(*ending)
        self.show_second_card()
        while dealer_plays and self.dealer.total < BLACKJACK:
            action = yield self.turn(DEALER, self.dealer, HIT_OR_STAND)
            self.announce(action_taken(DEALER, action))
            if action is STAND:
                break
            self.dealer = self.hit(DEALER, self.dealer)
        return new_round_ended(self.round, self.dealer, tuple(map(self.settle, self.boxes)))

    def take_bets(self) -> Steps[None]:
        self.boxes = []
        least, most = self.config.limits
        for seat in self.seats:
            bet = yield new_bet_request(
                seat=seat, number=next(self.question_numbers), least=least, most=most
            )
            self.boxes.append(Box(seat, bet, [NO_CARDS]))
            self.announce(_bet_placed(seat, bet))

    def deal_opening_cards(self) -> None:
        self.deal_to_each_box()
        self.dealer = self.deal(DEALER, NO_CARDS)
        self.upcard = self.dealer.cards[0]
        self.deal_to_each_box()
        if self.rules.peek:
            self.hole_card = self.draw()
            self.announce(card_hidden(DEALER))

    def deal_to_each_box(self) -> None:
        for box in self.boxes:
            box.hands[0] = self.deal(box.seat, box.hands[0])

    def offer_insurance(self) -> Steps[None]:
        for box in self.boxes:
            hand, number = box.hands[0], next(self.question_numbers)
            box.insured = yield InsuranceRequest(hand, box.bet, seat=box.seat, number=number)
            if box.insured:
                self.announce(InsuranceTaken(box.seat))

    def peek_finds_natural(self) -> bool:
        if not self.rules.peek or self.dealer.total < 10:
            return False
        natural = self.dealer.total + self.hole_card.value == BLACKJACK
        self.announce(_dealer_peeked(natural))
        return natural

    def play_hand(self, box: Box, place: int) -> Steps[int]:
        """Play one of the box's hands out, and return its stake."""
        hands, seat = box.hands, box.seat
        while True:
            if len(hands[place].cards) == 1:
                hands[place] = self.deal(seat, hands[place])
            legal = self.choices(hands[place], splits=len(hands) - 1)
            if len(legal) == 1:
                return 1
            action = yield self.turn(seat, hands[place], legal)
            self.announce(action_taken(seat, action))
            if action is STAND:
                return 1
            if action is HIT:
                hands[place] = self.hit(seat, hands[place])
            elif action is Action.SPLIT:
                hands[place : place + 1] = map(NO_CARDS.with_card, hands[place].cards)
            elif action is Action.DOUBLE:
                hands[place] = self.hit(seat, hands[place])
                return 2
            else:
                return SURRENDERED

    def choices(self, hand: Hand, splits: int) -> frozenset[Action]:
        return self._legal_actions(
            hand.total,
            hand.soft,
            hand.pair,
            self.dealer.total,
            two_cards=len(hand.cards) == 2,
            splits=splits,
            split_aces=splits > 0 and hand.cards[0].value == ACE,
        )

    def turn(self, seat: int, hand: Hand, legal: frozenset[Action]) -> Turn:
        others = () if seat == len(self.boxes) == 1 else self.hands_beside(seat)
        number = next(self.question_numbers)
        return new_turn(
            hand, legal, self.upcard, others, None, None, "", NO_INFO, seat=seat, number=number
        )

    def show_second_card(self) -> None:
        if self.rules.peek:
            self.announce(card_turned_over(self.hole_card.code, DEALER))
            self.dealer = self.dealer.with_card(self.hole_card)
        else:
            self.dealer = self.deal(DEALER, self.dealer)

    def deal(self, seat: int, hand: Hand) -> Hand:
        card = self.draw()
        self.announce(CARDS_SHOWN[seat][card.code])
        return hand.with_card(card)

    def hit(self, seat: int, hand: Hand) -> Hand:
        hand = self.deal(seat, hand)
        if hand.total > BLACKJACK:
            self.announce(went_bust(seat, hand.total))
        return hand

    def draw(self) -> Card:
        try:
            return self.shoe.draw()
        except OutOfCards:
            size = self.shoe.reshuffle_discards()
        self.announce(ShoeStarted(size, self.rules, self.shoe.number, "discards"))
        return self.shoe.draw()

    def hand_of(self, seat: int) -> Hand:
        return self.boxes[seat - 1].hands[0]

    def hands_beside(self, seat: int) -> tuple[Hand, ...]:
        return tuple([hand for box in self.boxes if box.seat != seat for hand in box.hands])

    def settle(self, box: Box) -> CasinoResult:
        chips, outcomes = self._won(box.finishes, finish(self.dealer), box.insured)
        return new_casino_result(
            box.seat,
            tuple(box.hands),
            outcome_of(chips),
            to_units(chips * box.bet),
            box.bet,
            box.insured,
            to_units(chips),
            outcomes,
        )


class LeavingCroupier(CasinoCroupier):
    """For a player who may leave before the cut card. Every card dealt is face up by then."""

    @property
    def shoe_is_over(self) -> bool:
        assert self.config.leaves
        return super().shoe_is_over or self.config.leaves(self.shoe.dealt)
