"""Plays tables' messages back on the stage, one step at a time."""

import math
from abc import ABC, abstractmethod
from collections import defaultdict, deque
from fractions import Fraction

import anyio
from rich.text import Text

from pitboss.agents.human import Prompter
from pitboss.runner.checks import real_number
from pitboss.runner.cli.watch import drawing
from pitboss.runner.cli.watch.drawing import Lines
from pitboss.runner.cli.watch.scene import Scene
from pitboss.runner.cli.watch.stage import Stage
from pitboss.runner.output.results import counted
from pitboss.runner.output.rounds import amount, seat_text
from pitboss.runner.output.screen import Screen
from pitboss.runner.simulation.table_config import TableConfig
from pitboss.table.messages import Ending, Message, RoundEnded, RoundStarted, ShoeStarted
from pitboss.table.questions import Answer, BetRequest

MAX_PACE = 60
_STEPS_FOR_A_RESULT = 4
_TALK_LINES, _FEWEST_MESSAGES = 4, 3
_SMALL_TABLE_WIDTH, _SEATS_A_LINE = 38, 3


class Watch(ABC):
    """The `Audience` of a run. Only the tables in `_scenes` are drawn, and held to the pace."""

    default_pace: float

    def __init__(self, screen: Screen, config: TableConfig, pace: object) -> None:
        self._pace = self.default_pace if pace is None else real_number(pace, "--pace", MAX_PACE)
        self.stage = Stage(screen, self.draw)
        self._screen, self._config = screen, config
        self._scenes: dict[int, Scene] = {}
        self._unshown: dict[int, deque[Message]] = {}
        self._rounds = 0
        self._nets: dict[int, Fraction] = defaultdict(Fraction)

    @abstractmethod
    def draw(self, width: int, height: int) -> Lines: ...

    def observe(self, table: int, _rival: int, message: Message) -> None:
        if table in self._unshown:
            self._unshown[table].append(message)
        elif type(message) is RoundEnded:
            self._add_up(message)

    async def linger(self, table: int) -> None:
        while self._unshown.get(table):
            if steps := self._show_next(table):
                await anyio.sleep(steps * self._pace)

    def leave(self, table: int) -> None:
        while self._unshown.get(table):
            self._show_next(table)
        self._unshown.pop(table, None)

    def _open(self, table: int) -> None:
        names = {seat: factory.name for seat, factory in self._config.lineups[0].items()}
        self._scenes[table] = Scene(table, self._config.game, names)
        self._unshown[table] = deque()

    def _show_next(self, table: int) -> int:
        """Returns for how many steps the message deserves to be looked at."""
        message = self._unshown[table].popleft()
        with self.stage.changing():
            self._scenes[table].follow(message)
        if isinstance(message, RoundEnded):
            self._add_up(message)
        if isinstance(message, Answer | BetRequest | RoundStarted | ShoeStarted):
            return 0
        return _STEPS_FOR_A_RESULT if isinstance(message, Ending) else 1

    def _add_up(self, ended: RoundEnded) -> None:
        with self.stage.changing():
            self._rounds += 1
            for result in ended.seats:
                self._nets[result.seat] += result.net

    def _title(self, *facts: object) -> Text:
        game = self._config.game
        words = (game.name, game.house_rules, f"seed {self._config.seed}", *facts)
        return Text(", ".join(str(word) for word in words if word), "bold")

    def _totals(self) -> Lines:
        is_share = self._config.game.scored_by == "shared wins"
        totals = [
            Text(f"{counted(self._rounds, 'round')}. {'Wins' if is_share else 'Units won'} by")
        ]
        for seat in range(1, self._config.game.players + 1):
            name = seat_text(seat)
            name.plain = name.plain if self._config.game.players <= _SEATS_A_LINE else f"P{seat}"
            totals.append(
                Text.assemble(name, f": {amount(self._nets[seat], '' if is_share else '+')}")
            )
        if len(totals) <= 1 + _SEATS_A_LINE:
            return [Text.assemble(totals[0], " ", Text("  ").join(totals[1:]))]
        return [totals[0], Text("  ").join(totals[1:])]


class OneTable(Watch, Prompter):
    """For `play`. A person is prompted beneath the table."""

    default_pace = 0.5

    def __init__(self, screen: Screen, config: TableConfig, pace: object, table: int) -> None:
        super().__init__(screen, config, pace)
        self._open(table)
        self._scene = self._scenes[table]
        self._talk: deque[Text] = deque(maxlen=_TALK_LINES)

    def say(self, text: str | Text) -> None:
        with self.stage.changing():
            self._talk.append(Text(text) if isinstance(text, str) else text)

    def ask(self, prompt: str) -> str:
        self._set_prompt(prompt)
        try:
            return input()
        finally:
            self._set_prompt("")

    def draw(self, width: int, height: int) -> Lines:
        scene, talk = self._scene, []
        if self._talk:
            said = [part for line in self._talk for part in line.wrap(self._screen.out, width)]
            talk = [drawing.rule("", width), *([Text()] * _TALK_LINES + said)[-_TALK_LINES:]]
            height -= not self.stage.prompt  # its line is kept free, so that nothing jumps
        lines = [self._title(f"shoe {scene.shoe}", f"round {scene.round}"), *self._totals()]
        room = height - len(lines) - len(talk) - 1
        lines += drawing.seat_lines(scene, width, room - _FEWEST_MESSAGES)
        room = height - len(lines) - len(talk) - 1
        if room > 0:
            messages = drawing.message_lines(scene, room)
            lines += [
                drawing.rule("Messages", width),
                *messages,
                *[Text()] * (room - len(messages)),
            ]
        return lines[: max(0, height - len(talk))] + talk

    def last_picture(self) -> Text:
        """The table as it was left, for the ordinary screen."""
        width, height = self.stage.size
        seats = drawing.seat_lines(self._scene, width, height - 3 - _FEWEST_MESSAGES)
        is_over = any(isinstance(message, Ending) for message in [*self._scene.messages][-1:])
        return self.stage.page([*seats, *drawing.message_lines(self._scene, is_over)])

    def _set_prompt(self, prompt: str) -> None:
        with self.stage.changing():
            self.stage.prompt = prompt
        self.stage.refresh()


class ManyTables(Watch):
    """For `simulate`. A table takes any free place as it starts a round. The rest run unseen."""

    default_pace = 0.15

    def __init__(self, screen: Screen, config: TableConfig, pace: object) -> None:
        super().__init__(screen, config, pace)
        self._share_done = 0.0
        self._places = math.prod(self._grid(*self.stage.size))

    def observe(self, table: int, rival: int, message: Message) -> None:
        if type(message) is RoundStarted:
            self._find_place(table)
        super().observe(table, rival, message)

    def progress(self, _rounds: int, done: float) -> None:
        with self.stage.changing():
            self._share_done = done

    def draw(self, width: int, height: int) -> Lines:
        columns, rows = self._grid(width, height)
        self._places, each = columns * rows, drawing.column_width(width, columns)
        blocks = [
            [
                drawing.rule(f"Table {table}, round {scene.round}", each),
                *drawing.compact_lines(scene),
            ]
            for table, scene in [*self._scenes.items()][: self._places]
        ]
        title = self._title(f"{self._share_done:.0%} done")
        title.append("  Ctrl-C stops and reports.", "not bold dim")
        return [title, *self._totals(), *drawing.side_by_side(blocks, width, columns)]

    def _grid(self, width: int, height: int) -> tuple[int, int]:
        rows = (height - 1 - len(self._totals())) // (len(self._config.lineups[0]) + 1)
        return max(1, (width + 2) // (_SMALL_TABLE_WIDTH + 2)), max(1, rows)

    def _find_place(self, table: int) -> None:
        """A closed table stays in view until its place is wanted."""
        with self.stage.changing():
            if len(self._unshown) > self._places and table in self._unshown:  # the screen shrank
                self.leave(table)
                del self._scenes[table]
            elif len(self._unshown) < self._places and table not in self._unshown:
                closed = [number for number in self._scenes if number not in self._unshown]
                for number in closed[: max(0, len(self._scenes) + 1 - self._places)]:
                    del self._scenes[number]
                self._open(table)
