"""`pitboss play`."""

from collections import Counter, defaultdict
from fractions import Fraction

from rich.text import Text

from pitboss.runner.api.play import TablePlay
from pitboss.runner.checks import Options
from pitboss.runner.cli.display.log import Log
from pitboss.runner.cli.display.rounds import duel_summary, elapsed
from pitboss.runner.cli.display.screen import Screen
from pitboss.runner.cli.display.words import amount, seat_text
from pitboss.runner.hooks import Hooks
from pitboss.runner.results.tabular import message_record
from pitboss.table.errors import PlayerLeft
from pitboss.table.messages import Ending, Message, RoundEnded


class _Summary:
    def __init__(self) -> None:
        self._rounds = 0
        self._winning_totals: Counter[int] = Counter()
        self._nets: dict[int, Fraction] = defaultdict(Fraction)

    def add(self, ended: RoundEnded) -> None:
        self._rounds += 1
        self._winning_totals.update(ended.seats[0].winning_totals)
        for result in ended.seats:
            self._nets[result.seat] += result.net

    def lines(self, game: str, seconds: float) -> list[Text]:
        if game == "showdown":  # whose last line names the winner
            return []
        if game == "duel":
            return [Text(), *duel_summary(self._rounds, self._winning_totals, seconds)]
        nets = [
            Text.assemble(seat_text(seat), f" net, in units: {amount(net, '+')}")
            for seat, net in self._nets.items()
        ]
        return [Text(), Text(f"Number of rounds: {self._rounds}", "bold"), *nets, elapsed(seconds)]


def run(options: Options, screen: Screen) -> None:
    play = TablePlay(options)
    game, level = play.config.game.name, options.log or "messages"
    log, summary = Log(screen, game, level), _Summary()

    def observe(table: int, rival: int, message: Message) -> None:
        if isinstance(message, RoundEnded):
            summary.add(message)
        if options.format == "text":
            log(table, rival, message)
        elif level == "messages" or isinstance(message, Ending):
            screen.write_json(message_record(message))

    screen.note(f"Seed: {play.config.seed}")
    play.run_to_end(Hooks(observe, screen.give_up))
    ending = play.supervisor.ending
    if isinstance(ending, PlayerLeft):
        screen.note(str(ending))
    elif ending:
        raise ending
    if options.format == "text":
        screen.show(*summary.lines(game, play.seconds))
