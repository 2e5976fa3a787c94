"""`pitboss play`."""

from contextlib import nullcontext
from functools import partial
from typing import Any

from pitboss.agents.human import Human
from pitboss.runner.caller import Hooks
from pitboss.runner.checks import refuse
from pitboss.runner.cli.log import Log
from pitboss.runner.cli.options import TABLE, check_watch, command, game_argument, take_seating
from pitboss.runner.grading.saved_lines import saved_record
from pitboss.runner.output.rounds import Summary
from pitboss.runner.output.screen import Screen
from pitboss.runner.simulation.play import TablePlay
from pitboss.table.errors import PlayerLeft
from pitboss.table.messages import Ending, Message, RoundEnded
from pitboss.table.onlooker import Onlooker


@command(
    game_argument(default="showdown"),
    options=f"{TABLE} cards table shoe rounds coach counting system watch pace log",
    data="jsonl",
    example="pitboss play casino --agent human --coach --watch",
    rounds="rounds to play (default: one shoe)",
    counting="with --coach, value each decision on all the cards seen since the shuffle",
    system="with --coach, grade plays and bets by this counter's; implies --counting",
)
def play(
    screen: Screen,
    format: str,
    log: str | None,
    coach: bool,
    counting: bool,
    watch: bool,
    pace: str | None,
    **options: Any,
) -> None:
    """Watch one table. GAME is showdown, duel, casino or FILE.py."""
    check_watch(watch, pace, log, format)
    if not coach:
        refuse("without --coach", counting=counting or None, system=options["system"])
    elif not options["agents"]:
        options["agents"] = ["human"]
    seating = take_seating(options)
    run = TablePlay(seating, **options)
    game, level = (
        run.config.game,
        log or ("results" if coach and format == "text" else "messages"),
    )
    show, summary, view, coaches = Log(screen, game, level), Summary(), None, None
    if watch:  # these two load only when they are wanted, to keep a plain game's start quick
        from pitboss.runner.cli.watch.audience import OneTable

        view = OneTable(screen, run.config, pace, run.table)
        run.seat_people(partial(Human, view))
    if coach:
        from pitboss.runner.grading.coach import Coaches

        tell = view.say if view else screen.tell
        coaches = Coaches(run, counting, seating.system, tell, screen.give_up)
        screen.warn(*coaches.notes)
        run.seat_people(partial(Human, view, coaches.asides))

    people = run.people
    onlooker = Onlooker(people, game.kind.aces_drop)

    def observe(table: int, rival: int, message: Message) -> None:
        message = onlooker.view_of(message) if people else message
        if isinstance(message, RoundEnded):
            summary.add(message)
        if view:
            view.observe(table, rival, message)
        elif format == "text":
            show(table, rival, message)
        elif level == "messages" or isinstance(message, Ending):
            screen.write_json(saved_record(run.config, table, message))
        if coaches:
            coaches.follow(message)

    def show_coaching() -> None:
        for line in coaches.summary() if coaches else ():
            screen.show(line) if format == "text" else screen.err.print(line)

    screen.note(f"Seed: {run.config.seed}")
    screen.before_report = lambda _error: show_coaching()
    with view.stage.shown() if view else nullcontext():
        run.run_to_end(Hooks(observe, screen.give_up, audience=view))
    if view:
        screen.show(view.last_picture())
    ending = run.supervisor.ending
    screen.warn(*sorted(run.supervisor.notes))
    if isinstance(ending, PlayerLeft):
        screen.note(str(ending))
    elif ending:
        raise ending
    if format == "text":
        screen.show(*summary.lines(game, run.seconds))
    show_coaching()
