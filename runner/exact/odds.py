"""`odds`."""

from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from pitboss.runner.bots.checked import CheckedStrategy, judging
from pitboss.runner.bots.factory import AgentSpec
from pitboss.runner.bots.specs import dealer_for, player_for
from pitboss.runner.caller import GiveUp
from pitboss.runner.checks import refuse
from pitboss.runner.judges import judges_name
from pitboss.runner.output.results import Tabular
from pitboss.runner.simulation.inputs import GameSpec, TableOptions, agent_list, read_game
from pitboss.table.cards import SUITS, Card, parse_cards, read_card, split_words, upcard_word
from pitboss.table.errors import InputError
from pitboss.table.hands import Hand
from pitboss.table.records import Record, plain
from pitboss.table.rules import Rules
from pitboss.table.spots import Action

if TYPE_CHECKING:
    from pitboss.runner.judges.judge import SeatOdds


@dataclass(frozen=True)
class Odds(Tabular):
    """Exact figures for the first round of a shoe. Those that were not asked for are None."""

    game: str
    dealer: str | None
    agent: str | None = None
    rules: Rules | None = None
    win: float | None = None
    push: float | None = None
    loss: float | None = None
    winning_totals: dict[int, float] | None = None
    ev: float | None = None
    hand: str | None = None
    actions: dict[Action, float] | None = None
    deck: str | None = None
    seats: "list[SeatOdds] | None" = None
    notes: list[str] | None = None

    def to_dict(self) -> Record:
        """The same data as `--format json`."""
        return {name: value for name, value in plain(self).items() if value is not None}

    def to_rows(self) -> list[Record]:
        """One row for each action of a hand or each seat of a showdown, or else a single row."""
        if self.seats:
            return [plain(seat) for seat in self.seats]
        if self.actions:
            return [{"action": str(action), "ev": ev} for action, ev in self.actions.items()]
        left_out = ("winning_totals", "notes")
        return [{name: value for name, value in self.to_dict().items() if name not in left_out}]


def odds(
    game: GameSpec,
    *,
    agent: AgentSpec | None = None,
    dealer: AgentSpec | None = None,
    rules: str | Rules | None = None,
    hand: str | None = None,
    upcard: str | int | None = None,
    seen: str | None = None,
    players: int | None = None,
    agents: Sequence[AgentSpec] = (),
) -> Odds:
    """Work a game out exactly. The arguments are `pitboss odds`'s options.

    `agents` fill a showdown's seats. In casino, no `agent` means the best play for each exact hand.
    `hand` and `upcard`, such as "10 6" and 10, ask for the value of each action against the dealer,
    with any `seen` cards out of the shoe.
    """
    if agent is not None and agents:
        raise InputError("Give odds either `agent` or `agents`.")
    seating = TableOptions(game, players, rules, agents=agents or agent, dealer=dealer)
    return work_out(seating, hand, upcard, seen)


def work_out(
    seating: TableOptions,
    hand: str | None,
    upcard: str | int | None,
    seen: str | None,
    give_up: GiveUp | None = None,
) -> Odds:
    game, specs = read_game(replace(seating, agents=())), agent_list(seating.agents)
    judges_name(game, "odds")
    if not game.has_dealer:
        refuse(f"to {game.name}", hand=hand, upcard=upcard, seen=seen)
        game = read_game(seating)
    elif len(specs) > 1:
        raise InputError("odds takes one --agent. To set several against each other, use compare.")
    else:
        refuse(f"to the odds of {game.name}, which are for one player", players=seating.players)
    if hand is None:
        refuse("without --hand", upcard=upcard, seen=seen)
    else:
        refuse("beside --hand, which values every action", agent=specs or None)
    house = dealer_for(seating.dealer, game)
    found = Odds(game.name, house.name if house else None, rules=game.house_rules)
    with judging(game, house, "odds", give_up) as judge, ExitStack() as checks:
        if hand is not None:
            held, shown, gone = _read_cards(hand, upcard, seen, game.decks)
            actions = judge.hand_values(_values(held), shown.value, _values(gone))
            name = f"{' '.join(card.rank for card in held)} v {shown.rank}"
            return replace(found, hand=name, actions=actions)
        players, notes = [], set()
        for seat, spec in enumerate([*specs, *[None] * (game.players - len(specs))], start=1):
            if spec is not None or judge.needs_players:
                factory = player_for(spec, game, house)
                notes.add(factory.note)
                players.append(CheckedStrategy(factory, seat))
                checks.enter_context(players[-1].checked(give_up))
        agent = players[0].name if players and house else None
        found = replace(found, agent=agent, notes=sorted(filter(None, notes)) or None)
        return replace(found, **judge.odds(players))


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
