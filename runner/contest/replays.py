"""What a report says of a failure, and the replays that a student could run with one file."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from pitboss.runner.bots.factory import AgentFactory
from pitboss.runner.bots.specs import dealer_for, player_for
from pitboss.runner.contest.contestant import Contestant
from pitboss.runner.contest.public import Public, is_built_in_spec, public_config, public_spec
from pitboss.runner.contest.tables import Table
from pitboss.runner.contest.terms import Terms, exactly
from pitboss.runner.output.results import listed
from pitboss.runner.simulation.seating import Stint
from pitboss.runner.simulation.table_config import TableConfig, command_line
from pitboss.table.failures import AgentError
from pitboss.table.games.game import GameConfig
from pitboss.table.messages import DEALER

_LONG_TABLE = 2_000  # rounds
_WITHHELD = (
    "The command that replays this failure is left out, because it would show a folder or an "
    "argument that may be private. The organiser has it."
)
_NOT_ALONE = "This failure depends on earlier rounds or on chance, so no one table repeats it."


@dataclass(frozen=True)
class Failure:
    contestant: Contestant
    error: AgentError
    table: Table
    has_a_past: bool = True  # whether its process had been asked anything

    @property
    def is_over_budget(self) -> bool:
        allowance = self.contestant.allowance
        return allowance is not None and allowance.is_spent

    @property
    def summary(self) -> str:
        """Words for it that quote nothing which the bot raised, answered or printed."""
        if self.is_over_budget:
            return "spent more than its budget of time on its answers."
        if self.error.summary:
            return self.error.summary
        if self.error.kind == "timeout":
            return f"gave no answer within its time limit of {self.table.house.timeout:g} s."
        if self.error.kind == "illegal":
            return "gave an illegal answer."
        return "exited, or could not be started."


def needs_a_script(bot: AgentFactory) -> bool:
    """Whether a student lacks this bot."""
    return not (bot.spec and is_built_in_spec(bot.spec))


def own_replays(failure: Failure) -> Iterator[Table]:
    """Tables that may repeat the failure with no other bot's file, the simplest first."""
    table, last = failure.table, failure.error.shoe
    lineup, game = table.config.lineups[0], table.house.game
    others = [it for it in lineup if it != failure.error.seat and needs_a_script(lineup[it])]
    # With the usual bots, the replay also plays to its end once the fault is mended.
    usual = _with_stand_ins(failure, last, {seat: _usual_bot(game, seat) for seat in others})
    yield usual
    if answers := table.answers:
        earliest = max(map(answers.first_whole_shoe, others), default=1)
        for first in sorted({earliest, last}, reverse=True):
            if earliest <= first <= last and (others or first < last):
                yield _with_stand_ins(failure, first, {n: answers.script(n, first) for n in others})
    # A failure that comes by chance, or after many answers, may still come at one long table.
    yield replace(usual, stint=exactly(_LONG_TABLE))


def _usual_bot(game: GameConfig, seat: int) -> str:
    spec = str(game.kind.default_dealer if seat == DEALER else game.kind.default_player)
    return spec if is_built_in_spec(spec) else "random"


def _with_stand_ins(failure: Failure, first_shoe: int, specs: Mapping[int, str]) -> Table:
    config, lineup = failure.table.config, dict(failure.table.config.lineups[0])
    for seat, spec in specs.items():
        dealer = dealer_for(spec, config.game) if seat == DEALER else None
        lineup[seat] = dealer or player_for(spec, config.game)
    shoes = failure.error.shoe - first_shoe + 1
    rounds = shoes * config.most_rounds_a_shoe if shoes > 1 else 0
    stint = Stint(range(first_shoe, first_shoe + 1), rounds, most=rounds or float("inf"))
    house = replace(config, lineups=(lineup,))
    return Table(failure.table.number, house, {failure.error.seat: failure.contestant}, stint)


def replay_of_table(table: Table) -> tuple[str, str]:
    """The command for one of the `own_replays`, and the words that go before it."""
    ((seat, contestant),) = table.seats.items()
    own, config = contestant.entrant.public, public_config(table.house)
    if not (own.spec and config.game.spec):
        return "", _WITHHELD
    config = replace(config, lineups=(config.lineups[0] | {seat: AgentFactory("", own.spec)},))
    specs = [bot.spec for number, bot in sorted(config.lineups[0].items()) if number != DEALER]
    while len(specs) > seat and specs[-1] == config.game.kind.default_player:
        specs.pop()
    words: list[object] = ["pitboss", "play", config.game.spec, "--seed", config.seed]
    words += ["--table", table.number, "--shoe", table.stint.shoes.start]
    words += ["--rounds", table.stint.rounds] if table.stint.rounds else []
    words += [word for spec in specs for word in ("--agent", spec)]
    how = _how_to_run(own, _game_files(table.house))
    if any(bot.name.startswith("script:") for bot in config.factories):
        how += " Scripts stand in for the other bots, and run out of answers after the failure."
    return command_line(config, words), how


def replay_of_contest(own: Public, config: TableConfig, terms: Terms) -> tuple[str, str]:
    """The same for a failure that takes the entrant's whole contest to repeat."""
    if terms.meet_in(config):
        needs = "To repeat it takes the other entrants' files. The organiser has the command."
        return "", f"{_NOT_ALONE} {needs}"
    public, rivals = public_config(config), [rival.public for rival in terms.rivals]
    specs = [own.spec, *(rival.spec for rival in rivals)]
    if not all([*specs, public.game.spec, *(bot.spec for bot in public.factories)]):
        return "", f"{_NOT_ALONE} {_WITHHELD}"
    house = [public_spec(bot.spec) for bot in config.factories if bot.spec]
    files = [*_game_files(config), *(bot.file for bot in rivals + house if bot.file)]
    command = terms.command(public, [str(own.spec)], [str(rival.spec) for rival in rivals])
    return command, f"{_NOT_ALONE} {_how_to_run(own, files)} It plays the whole contest again."


def _game_files(config: TableConfig) -> list[str]:
    game = config.game
    return [] if game.is_built_in else [public_spec(game.spec or game.name).file or game.name]


def _how_to_run(own: Public, other_files: list[str]) -> str:
    file = own.file and os.path.basename(own.file)
    where = f"Run this in the folder that holds {file}." if file else "Run this anywhere."
    needs = listed([*dict.fromkeys(other_files)], "and") if other_files else ""
    return f"{where} It also needs {needs} there." if needs else where
