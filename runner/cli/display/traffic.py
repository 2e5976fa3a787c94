"""Each message as a readable line: who to whom, and what."""

from rich.text import Text

from pitboss.agents.counting.counter import CountedBet, RunningCountBet
from pitboss.runner.cli.display.words import amount, card_text, does, hand_text, seat_text
from pitboss.runner.results.tabular import listed
from pitboss.table import messages as m
from pitboss.table.games.game import GameConfig
from pitboss.table.spots import Action, in_order, word_for

_ROUTE_WIDTH = 18


def traffic_line(message: m.Message, game: GameConfig, arrow: str) -> Text:
    table = Text("Table", "dim")
    if isinstance(message, m.Question):
        sender, receiver = table, seat_text(message.seat)
    elif isinstance(message, m.Answer):
        sender, receiver = seat_text(message.seat), table
    else:
        sender, receiver = table, Text("all", "dim")
    line = Text.assemble(sender, (f" {arrow} ", "dim"), receiver)
    line.pad_right(max(1, _ROUTE_WIDTH - len(line)))
    return Text.assemble(line, *_content(message, game))


def _content(message: m.Message, game: GameConfig) -> list[str | Text]:
    match message:
        case m.ShoeStarted():
            return [_shoe(message)]
        case m.RoundStarted(number):
            return [f"Round {number} begins"]
        case m.CardShown(card, None):
            return ["Skipped, to keep in step: ", card_text(card)]
        case m.CardShown(card, int(seat)):
            return [seat_text(seat), " shows ", card_text(card)]
        case m.CardHidden(seat):
            return [seat_text(seat), " gets ", Text("a hidden card", "italic")]
        case m.BetRequest():
            return ["Your bet?"]
        case m.BetPlaced(seat, bet):
            return [seat_text(seat), f" bets {bet:,}"]
        case m.InsuranceRequest():
            return [hand_text(message.hand), ". Insurance?"]
        case m.InsuranceTaken(seat):
            return [seat_text(seat), " takes insurance"]
        case m.DealerPeeked(natural):
            return [seat_text(m.DEALER), f" peeks and has {'a' if natural else 'no'} natural"]
        case m.Turn():
            choices = listed([_verb(action, game) for action in in_order(message.legal)], "or")
            return [hand_text(message.hand), f": {choices}?"]
        case m.Answer():
            return [_answer(message, game)]
        case m.ActionTaken(seat, action):
            return [seat_text(seat), f" {does(_verb(action, game))}"]
        case m.WentBust(seat, total):
            return [seat_text(seat), Text(f" goes bust with {total}", "red")]
        case m.GameEnded(reason):
            return [f"The game ends: {reason}"]
        case m.RoundEnded(number):
            return [f"Round {number} is settled"]
        case m.RoundAbandoned(number):
            return [f"Round {number} cannot be finished"]
    raise TypeError(f"No wording for {message!r}")


def _verb(action: Action, game: GameConfig) -> str:
    return word_for(action, game.kind.stand_word)


def _shoe(message: m.ShoeStarted) -> str:
    if message.origin == "discards":
        return f"The shoe ran dry, so its {message.size} discards are shuffled"
    state = "is stacked" if message.origin == "stacked" else f"is shuffled: {message.size} cards"
    return f"Shoe {message.shoe} {state}" + (f", {message.rules}" if message.rules else "")


def _answer(answer: m.Answer, game: GameConfig) -> str:
    value = answer.value
    if isinstance(value, Action):
        return _verb(value, game)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(answer, CountedBet):
        return str(value)
    kind = "running" if isinstance(answer, RunningCountBet) else "true"
    return f"{value} ({kind} count {amount(answer.true_count, '+')})"
