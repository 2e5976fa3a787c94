"""`grade` when it reads a saved game."""

from dataclasses import replace

from pitboss.runner.analysis.grading.appraiser import judge_for_grades
from pitboss.runner.analysis.grading.gradebook import Gradebook
from pitboss.runner.analysis.grading.saved_game import Header, SavedGame, read_header
from pitboss.runner.analysis.grading.saved_lines import SavedLines, open_lines
from pitboss.runner.api.systems import read_system
from pitboss.runner.bots.factory import AgentSpec
from pitboss.runner.bots.specs import BUILT_INS, dealer_for
from pitboss.runner.checks import whole_number
from pitboss.runner.hooks import Hooks
from pitboss.runner.results.grade import Grade
from pitboss.table.errors import InputError
from pitboss.table.messages import DEALER, Answer, Message, RoundEnded, Turn
from pitboss.table.spots import Strategy


def grade_saved(
    path: str,
    counting: bool,
    seat: object,
    dealer: AgentSpec | None,
    system: AgentSpec | None,
    hooks: Hooks,
) -> Grade:
    with open_lines(path) as lines:
        header = read_header(lines)
        players = header.game.players
        place = whole_number(1 if seat is None else seat, "--seat", 1, players, " in this game")
        house = dealer_for(_named_dealer(header, path) if dealer is None else dealer, header.game)
        counter, notes = read_system(system, replace(header.game, limits=header.limits))
        judge = judge_for_grades(header.game, house, counting, hooks.give_up)
        book = Gradebook(judge, house, place, counting, counter)
        is_named = dealer is None and header.dealer is not None
        check = _DealerCheck(judge.dealer, house.name if house else "", lines, is_named)

        def observe(message: Message, line: int) -> None:
            check.follow(message, line)
            book.follow(message)
            if hooks.progress and isinstance(message, RoundEnded):
                hooks.progress(book.costs.rounds, lines.share_read)

        complete = SavedGame(lines, header.game, observe).play()
    notes += [] if complete else [f"{path} is cut short. It is graded as far as it goes."]
    if players > 1 and seat is None:
        notes.append(f"This is seat 1 of {players}. --seat chooses another.")
    agent = header.agents[place - 1] if header.agents else None
    return book.grade(agent, header.seed, complete, notes + check.notes, fresh=False)


def _named_dealer(header: Header, path: str) -> str | None:
    """Reading a file must never run the code that it names."""
    if header.dealer is None or _is_built_in(header.dealer):
        return header.dealer
    raise InputError(
        f"The dealer in {path} was {header.dealer!r}. A saved game is not trusted to name code, "
        "so give that dealer yourself, with --dealer."
    )


def _is_built_in(spec: str) -> bool:
    name, colon, total = spec.partition(":")
    return name == "stand-on" and total.strip().isdigit() if colon else name in BUILT_INS


class _DealerCheck:
    """Notices a dealer who plays unlike the one that the values assume."""

    def __init__(self, dealer: Strategy, name: str, lines: SavedLines, is_named: bool) -> None:
        self.notes: list[str] = []
        self._dealer, self._name, self._lines, self._is_named = dealer, name, lines, is_named
        self._turn: Turn | None = None

    def follow(self, message: Message, line: int) -> None:
        turn, self._turn = self._turn, message if isinstance(message, Turn) else None
        if self.notes or not (turn and isinstance(message, Answer) and message.seat == DEALER):
            return
        if message.value != self._dealer(turn.spot):
            name = self._name
            cause = f"the dealer {message.value}s on {turn.hand.total}, which {name} would not."
            if self._is_named:
                raise self._lines.refuse(line, cause)
            self.notes.append(
                f"On line {line} {cause} These costs are against {name}, so they are wrong for "
                "this game. Name its dealer with --dealer."
            )
