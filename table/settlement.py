"""What a finished hand wins. The table, the odds and the compiled engine all ask here."""

from pitboss.table.hands import BLACKJACK
from pitboss.table.money import CHIPS, to_chips
from pitboss.table.rules import Rules

# A casino hand's finish is its total, or one of these.
BUST, NATURAL = BLACKJACK + 1, BLACKJACK + 2
# A stake is the number of opening bets that ride on a hand, or else this.
SURRENDERED = 0


def finish_of(total: int, may_be_natural: bool) -> int:
    """Only a hand of two cards that was not split may be a natural."""
    return NATURAL if may_be_natural and total == BLACKJACK else min(total, BUST)


def against_dealer(player: int, dealer: int) -> int:
    """1, 0 or -1 as the player's total wins, ties or loses. A bust player always loses."""
    standing = dealer if dealer <= BLACKJACK else 0
    return int(player > standing) - int(player < standing) if player <= BLACKJACK else -1


def awaits_dealer(finish: int, stake: int) -> bool:
    return (finish <= BLACKJACK) & (stake != SURRENDERED)


def chips_won(rules: Rules, finish: int, stake: int, dealer: int, is_first: bool = True) -> int:
    """What one of a seat's hands wins for an opening bet of 1, given the dealer's finish."""
    if finish == NATURAL:
        return 0 if dealer == NATURAL else to_chips(rules.natural_pays)
    if stake == SURRENDERED and (dealer != NATURAL or rules.surrender not in (None, "late")):
        return -CHIPS // 2
    if dealer == NATURAL:
        return -CHIPS * (is_first if rules.original_bet_only else max(stake, 1))
    return stake * CHIPS * against_dealer(finish, dealer)


def insurance_won(dealer: int) -> int:
    return CHIPS if dealer == NATURAL else -CHIPS // 2
