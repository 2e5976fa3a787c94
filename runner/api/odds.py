"""`odds`."""

from collections import Counter
from dataclasses import dataclass

from pitboss.agents.strategies import House
from pitboss.runner.api.inputs import TableOptions, read_game
from pitboss.runner.bots.checked import CheckedStrategy
from pitboss.runner.bots.factory import AgentSpec
from pitboss.runner.bots.specs import dealer_for, player_for
from pitboss.runner.checks import one_of, refuse
from pitboss.runner.hooks import GiveUp
from pitboss.runner.results.tabular import Tabular
from pitboss.table.cards import SUITS, Card, parse_cards, read_card, split_words, upcard_word
from pitboss.table.errors import InputError
from pitboss.table.games.casino import Casino
from pitboss.table.games.duel import Duel
from pitboss.table.hands import Hand
from pitboss.table.messages import DEALER
from pitboss.table.records import Record, plain
from pitboss.table.rules import Rules
from pitboss.table.spots import Action


@dataclass(frozen=True)
class Odds(Tabular):
    """Exact figures for the first round of a shoe. Those that were not asked for are None."""

    game: str
    dealer: str
    agent: str | None = None
    rules: Rules | None = None
    win: float | None = None
    push: float | None = None
    loss: float | None = None
    winning_totals: dict[int, float] | None = None
    ev: float | None = None
    hand: str | None = None
    actions: dict[Action, float] | None = None

    def to_dict(self) -> Record:
        """The same data as `--format json`."""
        return {name: value for name, value in plain(self).items() if value is not None}

    def to_rows(self) -> list[Record]:
        """One row for each action of a hand, or else a single row."""
        if self.actions:
            return [{"action": str(action), "ev": ev} for action, ev in self.actions.items()]
        return [{name: value for name, value in self.to_dict().items() if name != "winning_totals"}]


def odds(
    game: str,
    *,
    agent: AgentSpec | None = None,
    dealer: AgentSpec | None = None,
    rules: str | Rules | None = None,
    hand: str | None = None,
    upcard: str | int | None = None,
    seen: str | None = None,
) -> Odds:
    """Enumerate duel or casino exactly. The arguments are `pitboss odds`'s options.

    In casino, no `agent` means the best play for each exact hand. `hand` and `upcard`, such as
    "10 6" and 10, ask for the value of each action, with any `seen` cards out of the shoe.
    """
    return work_out(game, agent, dealer, rules, hand, upcard, seen)


def work_out(
    game: str,
    agent: AgentSpec | None,
    dealer: AgentSpec | None,
    rules: str | Rules | None,
    hand: str | None,
    upcard: str | int | None,
    seen: str | None,
    give_up: GiveUp | None = None,
) -> Odds:
    from pitboss.table.odds.casino import CasinoOdds
    from pitboss.table.odds.duel import duel_odds

    config = read_game(
        TableOptions(one_of(game, "The game for odds", (Duel.name, Casino.name)), rules=rules)
    )
    if config.kind is Duel:
        refuse("to duel", hand=hand, upcard=upcard, seen=seen)
    if hand is None:
        refuse("without --hand", upcard=upcard, seen=seen)
    else:
        refuse("beside --hand, which values every action", agent=agent)
    house = dealer_for(dealer, config)
    assert house
    rules, dealing = config.rules, CheckedStrategy(house, DEALER)
    # The house's own paths are known already, if `basic` has just been derived.
    drawing = house.strategy if type(house.strategy) is House else dealing
    with dealing.checked(give_up):
        if hand is not None:
            held, shown, gone = _read_cards(hand, upcard, seen, rules.decks)
            against = CasinoOdds(rules, drawing, [card.value for card in gone]).against(shown.value)
            name = f"{' '.join(card.rank for card in held)} v {shown.rank}"
            actions = against.values_in_play([card.value for card in held])
            return Odds(game, house.name, rules=rules, hand=name, actions=actions)
        if config.kind is Casino and agent is None:
            return Odds(game, house.name, rules=rules, ev=CasinoOdds(rules, drawing).expectation())
        player = player_for(agent, config)
        playing = CheckedStrategy(player, 1)
        with playing.checked(give_up):
            if config.kind is Casino:
                ev = CasinoOdds(rules, drawing).expectation(playing)
                return Odds(game, house.name, player.name, rules, ev=ev)
            push, totals = duel_odds(playing, dealing)
    win = sum(totals.values())
    return Odds(game, house.name, player.name, None, win, push, 1 - win - push, totals)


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
