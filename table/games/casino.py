"""Casino: 1 to 7 players against the house, with bets, insurance, doubles, splits and surrender."""

import math
from dataclasses import dataclass, field
from functools import lru_cache

from pitboss.table.cards import ACE, DECK, Card
from pitboss.table.games.game import (
    HOLE_CARD_DEALT,
    MAX_SEATS,
    Announce,
    Game,
    GameConfig,
    Steps,
    outcome_of,
)
from pitboss.table.hands import NO_CARDS, Hand
from pitboss.table.messages import (
    DEALER,
    BetPlaced,
    CasinoResult,
    DealerPeeked,
    InsuranceRequest,
    InsuranceTaken,
    RoundEnded,
    ShoeStarted,
    new_bet_request,
    new_casino_result,
    new_round_ended,
)
from pitboss.table.money import to_units
from pitboss.table.rules import legal_actions
from pitboss.table.settlement import (
    NATURAL,
    SURRENDERED,
    awaits_dealer,
    chips_won,
    finish_of,
    insurance_won,
)
from pitboss.table.shoe import OutOfCards
from pitboss.table.spots import Action

_bet_placed, _dealer_peeked = map(lru_cache(maxsize=1024), (BetPlaced, DealerPeeked))


def finish(hand: Hand, unsplit: bool = True) -> int:
    return finish_of(hand.total, unsplit and len(hand.cards) == 2)


@dataclass(slots=True)
class Wager:
    """A hand, and how many opening bets ride on it."""

    hand: Hand = NO_CARDS
    stake: int = 1


@dataclass(slots=True)
class Box:
    """One seat's part in a round. Each split adds a wager."""

    seat: int
    bet: int
    insured: bool = False
    wagers: list[Wager] = field(default_factory=lambda: [Wager()])

    def finishes(self) -> list[tuple[int, int]]:
        """Each hand's finish and stake."""
        return [(finish(w.hand, len(self.wagers) == 1), w.stake) for w in self.wagers]


class Casino(Game):
    name = "casino"
    player_counts = range(1, MAX_SEATS + 1)
    default_players = 1
    default_player = "basic"
    default_dealer = "house"
    scored_by = "money"
    has_bets = True

    boxes: list[Box]
    dealer: Hand
    hole_card: Card

    def __init__(self, config: GameConfig, announce: Announce) -> None:
        super().__init__(config, announce)
        self.rules = config.rules
        self.decks = config.rules.decks
        # Rounded first, so that a share such as 30 / 52 is not pushed up by floating point.
        self.cut = math.ceil(round(config.penetration * self.decks * len(DECK), 9))

    def deal_and_settle(self) -> Steps[RoundEnded]:
        yield from self.take_bets()
        self.deal_opening_cards()
        if self.dealer.total == ACE:
            yield from self.offer_insurance()
        if not self.peek_finds_natural():
            for box in self.boxes:
                yield from self.play_box(box)
        self.dealer = self.deal(DEALER, self.dealer, self.hole_card if self.rules.peek else None)
        if any(awaits_dealer(*hand) for box in self.boxes for hand in box.finishes()):
            self.dealer = yield from self.hit_until_done(DEALER, self.dealer)
        return new_round_ended(self.round, self.dealer, tuple(map(self.settle, self.boxes)))

    def take_bets(self) -> Steps[None]:
        self.boxes = []
        least, most = self.config.limits
        for seat in self.seats:
            bet = yield new_bet_request(
                seat=seat, number=next(self.question_numbers), least=least, most=most
            )
            self.boxes.append(Box(seat, bet))
            self.announce(_bet_placed(seat, bet))

    def deal_opening_cards(self) -> None:
        self.deal_to_each_box()
        self.dealer = self.deal(DEALER, NO_CARDS)
        self.upcard = self.dealer.cards[0]
        self.deal_to_each_box()
        if self.rules.peek:
            self.hole_card = self.draw()
            self.announce(HOLE_CARD_DEALT)

    def deal_to_each_box(self) -> None:
        for box in self.boxes:
            box.wagers[0].hand = self.deal(box.seat, box.wagers[0].hand)

    def offer_insurance(self) -> Steps[None]:
        for box in self.boxes:
            hand, number = box.wagers[0].hand, next(self.question_numbers)
            box.insured = yield InsuranceRequest(hand, box.bet, seat=box.seat, number=number)
            if box.insured:
                self.announce(InsuranceTaken(box.seat))

    def peek_finds_natural(self) -> bool:
        if not self.rules.peek or self.dealer.total < 10:
            return False
        natural = finish(self.dealer.with_card(self.hole_card)) == NATURAL
        self.announce(_dealer_peeked(natural))
        return natural

    def play_box(self, box: Box) -> Steps[None]:
        place = 0
        while place < len(box.wagers):  # splits lengthen the list
            yield from self.play_wager(box, place)
            place += 1

    def play_wager(self, box: Box, place: int) -> Steps[None]:
        wager = box.wagers[place]
        while True:
            if len(wager.hand.cards) == 1:
                wager.hand = self.deal(box.seat, wager.hand)
            legal = self.choices(box, wager.hand)
            if len(legal) == 1:
                return
            match (yield from self.ask(box.seat, wager.hand, legal)):
                case Action.HIT:
                    wager.hand = self.hit(box.seat, wager.hand)
                case Action.SPLIT:
                    wager.hand, other = (NO_CARDS.with_card(card) for card in wager.hand.cards)
                    box.wagers.insert(place + 1, Wager(other))
                case Action.DOUBLE:
                    wager.stake = 2
                    wager.hand = self.hit(box.seat, wager.hand)
                    return
                case Action.SURRENDER:
                    wager.stake = SURRENDERED
                    return
                case Action.STAND:
                    return

    def choices(self, box: Box, hand: Hand) -> frozenset[Action]:
        splits = len(box.wagers) - 1
        return legal_actions(
            self.rules,
            hand.total,
            hand.soft,
            hand.pair,
            self.dealer.total,
            two_cards=len(hand.cards) == 2,
            splits=splits,
            split_aces=splits > 0 and hand.cards[0].value == ACE,
        )

    def draw(self) -> Card:
        try:
            return self.shoe.draw()
        except OutOfCards:
            size = self.shoe.reshuffle_discards()
        self.announce(ShoeStarted(size, self.rules, self.shoe.number, "discards"))
        return self.shoe.draw()

    def hands_of(self, seat: int) -> list[Hand]:
        return [wager.hand for wager in self.boxes[seat - 1].wagers]

    def settle(self, box: Box) -> CasinoResult:
        dealer = finish(self.dealer)
        winnings = [
            chips_won(self.rules, hand, stake, dealer, is_first=not place)
            for place, (hand, stake) in enumerate(box.finishes())
        ]
        chips = sum(winnings) + box.insured * insurance_won(dealer)
        return new_casino_result(
            box.seat,
            tuple(wager.hand for wager in box.wagers),
            outcome_of(chips),
            to_units(chips * box.bet),
            box.bet,
            box.insured,
            to_units(chips),
            tuple(map(outcome_of, winnings)),
        )
