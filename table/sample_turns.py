"""The fields of a `Turn` that a test describes in words, for `Turn.of`."""

from collections.abc import Sequence
from functools import partial, reduce
from itertools import chain, islice
from typing import Any

from pitboss.table.cards import parse_cards, split_words, upcard_word
from pitboss.table.choices import read_info, read_options, read_text
from pitboss.table.errors import Foul, InputError
from pitboss.table.hands import BLACKJACK, NO_CARDS, Hand
from pitboss.table.messages import DEALER
from pitboss.table.rules import Rules, legal_actions
from pitboss.table.scoring import Scoring, read_stack
from pitboss.table.spots import rivals_among

Fields = dict[str, Any]


def turn_against_a_dealer(
    cards: str, upcard: str | int | None, rules: str | Rules | None, to_beat: int | None
) -> Fields:
    house, shown = Rules(rules), [] if upcard is None else [upcard_word(upcard)]
    held = split_words(cards)
    dealt = parse_cards(" ".join([*held, *shown]), house.decks)
    hand, up = _to_be_asked(Hand(dealt[: len(held)]), cards), dealt[-1] if shown else None
    if to_beat is not None:
        if rules is not None or type(to_beat) is not int or not 4 <= to_beat <= BLACKJACK:
            raise InputError("`to_beat` is for duel's dealer: a total from 4 to 21, with no rules.")
        return {"hand": hand, "upcard": up or hand.cards[0], "to_beat": to_beat, "seat": DEALER}
    if rules is None:
        return {"hand": hand, "upcard": up}
    if up is None:
        raise InputError("A turn under casino's rules needs the dealer's upcard.")
    legal = legal_actions(
        house, hand.total, hand.soft, hand.pair, up.value, two_cards=len(held) == 2
    )
    return {"hand": hand, "legal": legal, "upcard": up}


def showdown_turn(cards: str, others: Sequence[str], seat: int, have_hit: bool) -> Fields:
    if isinstance(others, str) or not 1 <= len(others) <= 5:
        raise InputError('`others` must list 1 to 5 hands, as in ["10 8", "9 5"].')
    _check_seat(seat, range(1, len(others) + 2))
    written = [split_words(text) for text in (cards, *others)]
    dealt = iter(parse_cards(" ".join(chain(*written)), 1))
    hand, *hands = (
        reduce(partial(Hand.with_card, aces_drop=False), islice(dealt, len(words)), NO_CARDS)
        for words in written
    )
    rivals = rivals_among(tuple(hands), seat, bool(have_hit), BLACKJACK)
    if not rivals.totals or BLACKJACK in rivals.totals or min(map(len, written)) < 2:
        raise InputError("The `others` need two cards each, with one of them still in and no 21.")
    if have_hit and rivals.to_act == len(rivals.totals):
        raise InputError("`have_hit` needs a rival who is still in, in a seat before this one.")
    hand = _to_be_asked(hand, cards)
    return {"hand": hand, "others": tuple(hands), "rivals": rivals, "seat": seat}


def turn_in(
    game: Any,
    cards: str,
    upcard: str | int | None,
    others: Sequence[str] | None,
    seat: int | None,
    have_hit: bool,
) -> Fields:
    """Unless `others` are given, the game's other seats show no cards."""
    if not hasattr(game, "player_counts"):
        raise InputError(f"`game` must be a class that extends pitboss.Game, not {game!r}.")
    if isinstance(others, str):
        raise InputError('`others` must list hands, as in ["10 8", "9 5"].')
    seat, has_dealer = 1 if seat is None else seat, game.default_dealer is not None
    if others is None:
        others = [""] * (game.default_players - (seat != DEALER))
    _check_seat(seat, range(DEALER if has_dealer else 1, len(others) + 2))
    shown = [] if upcard is None else [upcard_word(upcard)]
    written = [split_words(text) for text in (cards, *others)]
    text, scoring = " ".join(chain(*written, shown)), Scoring.of(game)
    dealt = iter(read_stack(text, game, game.decks) if text else ())
    hand, *hands = [scoring.hand(islice(dealt, len(words))) for words in written]
    fields: Fields = {"hand": hand, "upcard": next(dealt, None), "others": tuple(hands)}
    if not has_dealer:
        fields["rivals"] = rivals_among(tuple(hands), seat, bool(have_hit), scoring.target)
    return fields | {"seat": seat}


def choice(legal: object, question: object, info: object) -> Fields:
    if legal is None:
        if question or info is not None:
            raise InputError("`question` and `info` come with a choice, so give `legal` too.")
        return {}
    try:
        options, facts = tuple(read_options(legal)), read_info(info)
        return {"legal": options, "question": read_text(question, "question"), "info": facts}
    except Foul as foul:
        raise InputError(f"The call of Turn.of {foul}") from None


def _check_seat(seat: object, seats: range) -> None:
    if type(seat) is not int or seat not in seats:
        raise InputError(f"`seat` must be from {seats[0]} to {seats[-1]}, not {seat!r}.")


def _to_be_asked(hand: Hand, cards: str) -> Hand:
    if len(hand.cards) < 2 or hand.total >= BLACKJACK:
        raise InputError(f"Nobody is asked about {cards!r}: give two cards or more, under 21.")
    return hand
