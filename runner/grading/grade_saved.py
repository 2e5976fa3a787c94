"""`grade` when it reads a saved game."""

from dataclasses import replace

from pitboss.runner.bots.factory import AgentSpec
from pitboss.runner.bots.specs import BUILT_INS, dealer_for
from pitboss.runner.caller import caller
from pitboss.runner.checks import whole_number
from pitboss.runner.grading.appraiser import judge_for_grades
from pitboss.runner.grading.gradebook import Gradebook
from pitboss.runner.grading.reports import Grade
from pitboss.runner.grading.saved_game import Header, SavedGame, read_header
from pitboss.runner.grading.saved_lines import SavedLines, open_lines
from pitboss.runner.grading.system import read_system
from pitboss.table.context import leave_note
from pitboss.table.errors import InputError
from pitboss.table.messages import DEALER, Answer, Message, RoundEnded, Turn
from pitboss.table.spots import Strategy


def grade_saved(
    path: str,
    counting: bool,
    seat: object,
    dealer: AgentSpec | None,
    system: AgentSpec | None,
) -> Grade:
    with open_lines(path) as lines:
        header = read_header(lines)
        players = header.game.players
        place = whole_number(1 if seat is None else seat, "--seat", 1, players, " in this game")
        house = dealer_for(_named_dealer(header, path) if dealer is None else dealer, header.game)
        counter = read_system(system, replace(header.game, limits=header.limits))
        judge = judge_for_grades(header.game, house, counting)
        book = Gradebook(judge, house, place, counting, counter)
        is_named = dealer is None and header.dealer is not None
        check = _DealerCheck(judge.dealer, house.name if house else "", lines, is_named)

        def observe(message: Message, line: int) -> None:
            check.follow(message, line)
            book.follow(message)
            if (progress := caller().progress) and isinstance(message, RoundEnded):
                progress(book.costs.rounds, lines.share_read)

        complete = SavedGame(lines, header.game, observe).play()
    if not complete:
        leave_note(f"{path} is cut short. It is graded as far as it goes.")
    if players > 1 and seat is None:
        leave_note(f"This is seat 1 of {players}. --seat chooses another.")
    agent = header.agents[place - 1] if header.agents else None
    return book.grade(agent, header.seed, complete, fresh=False)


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
        self._has_differed = False
        self._dealer, self._name, self._lines, self._is_named = dealer, name, lines, is_named
        self._turn: Turn | None = None

    def follow(self, message: Message, line: int) -> None:
        turn, self._turn = self._turn, message if isinstance(message, Turn) else None
        if self._has_differed or not (
            turn and isinstance(message, Answer) and message.seat == DEALER
        ):
            return
        if message.value != self._dealer(turn.spot):
            name = self._name
            cause = f"the dealer {message.value}s on {turn.hand.total}, which {name} would not."
            if self._is_named:
                raise self._lines.refuse(line, cause)
            self._has_differed = True
            leave_note(
                f"On line {line} {cause} These costs are against {name}, so they are wrong for "
                "this game. Name its dealer with --dealer."
            )
