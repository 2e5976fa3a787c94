"""`odds`."""

from collections import Counter
from contextlib import ExitStack
from dataclasses import replace
from itertools import zip_longest

from pitboss.runner.bots.checked import CheckedStrategy, judging
from pitboss.runner.bots.factory import AgentSpec
from pitboss.runner.bots.specs import dealer_for, player_for
from pitboss.runner.caller import with_notes
from pitboss.runner.checks import refuse
from pitboss.runner.exact.reports import Odds
from pitboss.runner.judges import refuse_unknown_odds
from pitboss.runner.simulation.inputs import (
    Agents,
    GameSpec,
    one_run,
    read_game,
    specs_and_names,
    with_name,
)
from pitboss.table.cards import SUITS, Card, parse_cards, read_card, split_words, upcard_word
from pitboss.table.errors import InputError
from pitboss.table.hands import Hand
from pitboss.table.rules import Rules


@one_run()
def odds(
    game: GameSpec,
    *,
    players: int | None = None,
    agent: AgentSpec | None = None,
    agents: Agents = (),
    dealer: AgentSpec | None = None,
    rules: str | Rules | None = None,
    hand: str | None = None,
    upcard: str | int | None = None,
    seen: str | None = None,
) -> Odds:
    """Work a game out exactly. The arguments are `pitboss odds`'s options.

    `agents` fill a showdown's seats. In casino, no `agent` means the best play for each exact hand.
    `hand` and `upcard`, such as "10 6" and 10, ask for the value of each action against the dealer,
    with any `seen` cards out of the shoe.
    """
    if agent is not None and agents:
        raise InputError("Give odds either `agent` or `agents`.")
    specs, names = specs_and_names(agents or agent)
    if len(specs) > 1 and game in ("duel", "casino"):
        raise InputError("odds takes one --agent. To set several against each other, use compare.")
    config = read_game(game, players=players, rules=rules, dealer=dealer, seats_needed=len(specs))
    refuse_unknown_odds(config, "odds")
    if config.has_dealer:
        refuse(f"to the odds of {config.name}, which are for one player", players=players)
    else:
        refuse(f"to {config.name}", hand=hand, upcard=upcard, seen=seen)
    if hand is None:
        refuse("without --hand", upcard=upcard, seen=seen)
    else:
        refuse("beside --hand, which values every action", agent=specs or None)
    house = dealer_for(dealer, config)
    found = Odds(config.name, house.name if house else None, rules=config.house_rules)
    with judging(config, house, "odds") as judge, ExitStack() as checks:
        if hand is not None:
            held, shown, gone = _read_cards(hand, upcard, seen, config.decks)
            actions = judge.hand_values(_values(held), shown.value, _values(gone))
            name = f"{' '.join(card.rank for card in held)} v {shown.rank}"
            return replace(found, hand=name, actions=actions)
        strategies = []
        for seat, spec, given_name in zip_longest(range(1, config.players + 1), specs, names):
            if spec is not None or judge.needs_players:
                player = with_name(player_for(spec, config, house), given_name)
                strategies.append(CheckedStrategy(player, seat))
                checks.enter_context(strategies[-1].checked())
        played_by = strategies[0].name if strategies and house else None
        return with_notes(replace(found, agent=played_by, **judge.odds(strategies)))


def _values(cards: list[Card]) -> list[int]:
    return [card.value for card in cards]


def _read_cards(
    hand: str, upcard: str | int | None, seen: str | None, decks: int
) -> tuple[list[Card], Card, list[Card]]:
    """Read all the cards as one list, so that their copies are counted together."""
    if upcard is None:
        raise InputError('--hand needs the dealer\'s --upcard, as in --hand "10 6" --upcard 10.')
    held = split_words(str(hand))
    words = _spread_tens([upcard_word(upcard), *held, *split_words(seen or "")], decks)
    shown, *cards = parse_cards(" ".join(words), decks)
    if len(held) < 2 or Hand(tuple(cards[: len(held)])).bust:
        raise InputError(f"--hand must be two or more cards that are not bust, not {hand!r}.")
    return cards[: len(held)], shown, cards[len(held) :]


def _spread_tens(words: list[str], decks: int) -> list[str]:
    """Only values matter here, so a bare 10 may be a picture card once the tens run out."""
    is_bare_ten = {word: read_card(word) == ("10", None) for word in words}
    named = Counter(read_card(word)[0] for word in words if not is_bare_ten[word])
    spare = (Counter(["10", "J", "Q", "K"] * len(SUITS) * decks) - named).elements()
    return [next(spare, word) if is_bare_ten[word] else word for word in words]
