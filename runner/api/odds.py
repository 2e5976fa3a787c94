"""Exact odds: the Python form of `pitboss odds`."""

from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass

from pitboss.runner.bots.checked import CheckedStrategy
from pitboss.runner.checks import AgentSpec, Options, one_of
from pitboss.runner.engines.config import GameConfig, agent_list
from pitboss.runner.hooks import Hooks
from pitboss.runner.results.tabular import Row, Tabular, plain
from pitboss.table.cards import SUITS, Card, parse_cards, read_card, split_words
from pitboss.table.errors import InputError
from pitboss.table.hands import Hand
from pitboss.table.messages import DEALER
from pitboss.table.rules import Rules
from pitboss.table.spots import Action, Strategy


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

    def to_dict(self) -> Row:
        """The same data as `--format json`."""
        return {name: value for name, value in plain(self).items() if value is not None}

    def to_rows(self) -> list[Row]:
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
    agents = [] if agent is None else [agent]
    options = Options(
        game, agents=agents, dealer=dealer, rules=rules, hand=hand, upcard=upcard, seen=seen
    )
    return work_out(options, Hooks())


def work_out(options: Options, hooks: Hooks) -> Odds:
    from pitboss.table.odds.casino import CasinoOdds
    from pitboss.table.odds.duel import duel_odds

    specs = agent_list(options)
    _refuse_clashes(options, len(specs))
    game = GameConfig.read(options)
    house = game.dealer(options.dealer)
    dealer = CheckedStrategy(house, DEALER)
    with ExitStack() as checks:
        checks.enter_context(dealer.checked(hooks.give_up))
        if options.hand is not None:
            hand, actions = _action_values(options, game.rules, dealer)
            return Odds(game.name, house.name, rules=game.rules, hand=hand, actions=actions)
        if game.is_casino and not specs:
            ev = CasinoOdds(game.rules, dealer).expectation()
            return Odds(game.name, house.name, rules=game.rules, ev=ev)
        factory = game.player(specs[0] if specs else None)
        player = CheckedStrategy(factory, 1)
        checks.enter_context(player.checked(hooks.give_up))
        if game.is_casino:
            ev = CasinoOdds(game.rules, dealer).expectation(player)
            return Odds(game.name, house.name, factory.name, game.rules, ev=ev)
        push, totals = duel_odds(player, dealer)
        win = sum(totals.values())
        return Odds(game.name, house.name, factory.name, None, win, push, 1 - win - push, totals)


def _refuse_clashes(options: Options, agents: int) -> None:
    if one_of(options.game, "The game for odds", ("duel", "casino")) == "duel":
        options.refuse("hand", "upcard", "seen", because="to duel")
    if agents > 1:
        raise InputError("odds takes one --agent. To set several against each other, use compare.")
    if options.hand is None:
        options.refuse("upcard", "seen", because="without --hand")
    elif options.upcard is None:
        raise InputError('--hand needs the dealer\'s --upcard, as in --hand "10 6" --upcard 10.')
    elif agents:
        raise InputError("--agent does not apply beside --hand, which values every action.")


def _action_values(
    options: Options, rules: Rules, dealer: Strategy
) -> tuple[str, dict[Action, float]]:
    from pitboss.table.odds.casino import CasinoOdds

    held, upcard, seen = _read_cards(options, rules.decks)
    odds = CasinoOdds(rules, dealer, [card.value for card in seen]).against(upcard.value)
    name = f"{' '.join(card.rank for card in held)} v {upcard.rank}"
    return name, odds.values_in_play([card.value for card in held])


def _read_cards(options: Options, decks: int) -> tuple[list[Card], Card, list[Card]]:
    """Read all the cards as one list, so that their copies are counted together."""
    held, seen = split_words(str(options.hand)), split_words(options.seen or "")
    upcard = ["A" if word == "11" else word for word in split_words(str(options.upcard))]
    if len(upcard) != 1:
        raise InputError(f"--upcard must be one card, such as 10 or A, not {options.upcard!r}.")
    shown, *cards = parse_cards(" ".join(_spread_tens([*upcard, *held, *seen], decks)), decks)
    hand = Hand()
    for card in cards[: len(held)]:
        hand = hand.with_card(card)
    if len(held) < 2 or hand.bust:
        raise InputError(
            f"--hand must be two or more cards that are not bust, not {options.hand!r}."
        )
    return cards[: len(held)], shown, cards[len(held) :]


def _spread_tens(words: list[str], decks: int) -> list[str]:
    """Only values matter here, so a bare 10 may be a picture card once the tens run out."""
    is_bare_ten = {word: read_card(word) == ("10", None) for word in words}
    named = Counter(read_card(word)[0] for word in words if not is_bare_ten[word])
    spare = (Counter(["10", "J", "Q", "K"] * len(SUITS) * decks) - named).elements()
    return [next(spare, word) if is_bare_ten[word] else word for word in words]
