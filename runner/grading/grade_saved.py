"""`grade` when it reads a saved game."""

from dataclasses import replace

from pitboss.runner.bots.checked import CheckedStrategy
from pitboss.runner.bots.factory import AgentFactory, AgentSpec
from pitboss.runner.bots.specs import BUILT_INS, dealer_for, player_for
from pitboss.runner.caller import caller
from pitboss.runner.checks import refuse, whole_number
from pitboss.runner.grading.appraiser import facing, judge_for_grades
from pitboss.runner.grading.gradebook import Gradebook
from pitboss.runner.grading.reports import Grade
from pitboss.runner.grading.saved_game import Header, SavedGame, read_header
from pitboss.runner.grading.saved_lines import SavedLines, open_lines
from pitboss.runner.grading.system import read_system
from pitboss.runner.simulation.inputs import lineup_around
from pitboss.table.context import leave_note
from pitboss.table.errors import InputError
from pitboss.table.messages import DEALER, Message, RoundEnded
from pitboss.table.questions import Answer, Turn
from pitboss.table.spots import Strategy


def grade_saved(
    path: str,
    counting: bool,
    seat: object,
    against: list[AgentSpec],
    dealer: AgentSpec | None,
    system: AgentSpec | None,
    keeps_all: bool,
) -> Grade:
    with open_lines(path) as lines:
        header = read_header(lines)
        players = header.game.players
        place = whole_number(1 if seat is None else seat, "--seat", 1, players, " in this game")
        house = dealer_for(_named_dealer(header, path) if dealer is None else dealer, header.game)
        counter = read_system(system, replace(header.game, limits=header.limits))
        judge = judge_for_grades(header.game, house, counting)
        rivals = _rivals(header, place, against)
        book = Gradebook(facing(judge, place, rivals), house, place, counting, counter, keeps_all)
        fit = _RivalsCheck(rivals, book, place, keeps_all)
        check = _DealerCheck(judge.dealer, house.name if house else "", lines)

        def observe(message: Message, line: int) -> None:
            check.follow(message, line)
            fit.follow(message, line)
            book.follow(message)
            if (progress := caller().progress) and isinstance(message, RoundEnded):
                progress(book.costs.rounds, lines.share_read)

        complete = SavedGame(lines, header.game, observe).play()
    error = None if complete else f"{path} is cut short."
    if error:
        leave_note(f"{error} It is graded as far as it goes.")
    if players > 1 and seat is None:
        leave_note(f"This is seat 1 of {players}. --seat chooses another.")
    agent = header.agents[place - 1] if header.agents else None
    return fit.book().grade(agent, header.seed, complete, fresh=False, error=error)


def _named_dealer(header: Header, path: str) -> str | None:
    """Reading a file must never run the code that it names."""
    if header.dealer is None or _is_built_in(header.dealer):
        return header.dealer
    raise InputError(
        f"The dealer in {path} was {header.dealer!r}. A saved game is not trusted to name code, "
        "so give that dealer yourself, with --dealer."
    )


def _rivals(header: Header, seat: int, against: list[AgentSpec]) -> dict[int, AgentFactory]:
    """Those of `against`, or else the built-in ones that the file names, or else the default."""
    game = header.game
    if game.has_dealer:
        refuse(f"to {game.name}, where no rival changes a cost", against=against or None)
        return {}
    if len(against) >= game.players:
        raise InputError(
            f"--against names {len(against)} rivals, but the game has {game.players} seats."
        )
    specs = lineup_around(None, seat, against, game.players)
    if header.agents and not against:
        specs = [name if _is_built_in(name) else None for name in header.agents]
    return {n: player_for(spec, game) for n, spec in enumerate(specs, start=1) if n != seat}


def _is_built_in(spec: str) -> bool:
    name, colon, total = spec.partition(":")
    return name == "stand-on" and total.strip().isdigit() if colon else name in BUILT_INS


class _DealerCheck:
    """Refuses a game whose dealer plays unlike the one that the values assume."""

    def __init__(self, dealer: Strategy, name: str, lines: SavedLines) -> None:
        self._dealer, self._name, self._lines = dealer, name, lines
        self._turn: Turn | None = None

    def follow(self, message: Message, line: int) -> None:
        turn, self._turn = self._turn, message if isinstance(message, Turn) else None
        if not (turn and isinstance(message, Answer) and message.seat == DEALER):
            return
        if message.value != self._dealer(turn.spot):
            raise self._lines.refuse(
                line,
                f"the dealer {message.value}s on {turn.hand.total}, which {self._name} would not. "
                "Every cost depends on the dealer, so name this game's with --dealer.",
            )


class _RivalsCheck:
    """Keeps a second book of sure mistakes, in case a rival's play turns out not to fit."""

    def __init__(
        self, rivals: dict[int, AgentFactory], book: Gradebook, seat: int, keeps_all: bool
    ) -> None:
        self._book = book
        known = rivals if book.judge.has_costs else {}
        self._rivals = {number: CheckedStrategy(bot, number) for number, bot in known.items()}
        self._spare = Gradebook(book.judge.against_unknown(""), None, seat, False, None, keeps_all)
        self._misfit: str | None = None
        self._turn: Turn | None = None

    def follow(self, message: Message, line: int) -> None:
        if not self._rivals:
            return
        self._spare.follow(message)
        turn, self._turn = self._turn, message if isinstance(message, Turn) else None
        if self._misfit or not (turn and isinstance(message, Answer) and turn.seat in self._rivals):
            return
        rival = self._rivals[turn.seat]
        asked = (turn.spot, turn.rivals) if rival.sees_rivals else (turn.spot,)
        if message.value != rival(*asked):
            self._misfit = f"on line {line} seat {turn.seat} does not play as {rival.name} would"

    def book(self) -> Gradebook:
        """The one that holds for the whole file."""
        if self._misfit is None:
            return self._book
        self._spare.judge = self._book.judge.against_unknown(self._misfit)
        return self._spare
