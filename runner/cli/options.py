"""The options that commands share, and the form of their help. The functions check the values."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import groupby
from typing import Any

import click
from click.shell_completion import CompletionItem

from pitboss.runner.bots.specs import BUILT_INS, USAGE
from pitboss.runner.checks import refuse
from pitboss.table.games import GAMES

# Each option's value and help, under its heading. One without a value is a switch.
_OPTIONS: dict[str, dict[str, tuple[str, str]]] = {
    "The table": {
        "players": ("N", "showdown: 2 to 6 (default 3); duel: 1; casino: 1 to 7 (default 1)"),
        "agent": ("SPEC", "repeat to fill seats in order; in compare, the rivals"),
        "against": ("SPEC", "repeat to fill the other seats in order; the last fills the rest"),
        "seat": ("N", "the seat to grade, in showdown or a saved game (default 1)"),
        "game": ("casino|duel", "the game to judge it in (default casino)"),
        "dealer": ("SPEC", "the dealer's agent, in duel and casino"),
        "rules": ("TEXT", 'casino\'s rules, such as "6D H17 DAS LS"'),
        "limits": ("A-B", "casino's least and most bet, in units (default 0-10000)"),
        "timeout": ("SECONDS", "an agent's time for one answer (default 10; 0 for none)"),
        "budget": ("SECONDS", "an entrant's time for all its answers (default: no limit)"),
    },
    "The cards": {
        "seed": ("N", "fixes the cards (default: drawn at random, and shown)"),
        "penetration": ("X", "how much of casino's shoe is dealt: 0.75 (default), 75% or 4.5/6"),
        "cards": ("LIST", 'a stacked shoe, such as "AS 10h K 7"'),
        "table": ("T", "with --seed, go straight to this table of a run"),
        "shoe": ("K", "with --seed, go straight to this shoe of it"),
        "hand": ("CARDS", 'value each action for this hand, such as "10 6"'),
        "upcard": ("CARD", "the dealer's card against --hand"),
        "seen": ("CARDS", "with --hand, other cards that are out of the shoe"),
    },
    "How much to play": {
        "rounds": (
            "N",
            "rounds to play (default 50,000, or in play one shoe). Where there are many "
            "tables, each plays whole shoes, so a short run can pass N by far",
        ),
        "within": (
            "X",
            "play until each 95% interval is within X either side, such as 0.001 or 0.1%. "
            "--rounds is then the most to play (default 1e9)",
        ),
        "decisions": ("N", "start no round once the bot has made N decisions (default 1,000)"),
        "match": ("ROUNDS", "rounds that the same agents stay at a table, to learn their rivals"),
        "shoes": ("K", "in place of --rounds, the shoes that each table plays"),
        "tables": ("N", "tables to play (default 100, or fewer in a short run)"),
    },
    "Where it runs": {
        "engine": ("agents|compiled", "compiled gives the same results far faster"),
        "workers": ("N", "processes or threads (default: every core, but 1 for your own class)"),
        "concurrency": ("N", "overlap up to N tables in all, which then share a bot's globals"),
        "scheduler": ("ADDRESS", "run on this Dask cluster"),
        "send": ("PATH", "a file or a folder that the cluster needs beside the source; may repeat"),
        "backend": ("asyncio|trio", "the event loop that agents run on (default asyncio)"),
    },
    "Grading": {
        "coach": ("", "grade each decision of a human as it is made"),
        "counting": ("", "value each decision on all the cards seen since the shuffle"),
        "system": ("SPEC", "grade plays and bets by this counter's; implies --counting"),
    },
    "The counter": {
        "top": ("N", "keep only the N plays that gain most"),
        "spread": ("A-B", "find the best bets from A to B units (default: measure its own)"),
        "sit-out": ("", "with --spread, also allow a bet of 0"),
        "hands": ("N", "play 1 to 3 hands, with the same bet on each (default 1)"),
        "leave": ("N", "move to a fresh shoe at a betting count of N or less"),
        "unit": ("MONEY", "what a unit is worth (default 1)"),
        "risk": ("SHARE", "the risk of ruin to allow, such as 5%; with --bankroll, picks the unit"),
        "kelly": ("K", "in place of --risk, the share of a Kelly bet, such as 0.5"),
        "chip": ("MONEY", "a picked unit is a multiple of this (default 1)"),
        "per-hour": ("N", "rounds dealt in an hour (default 100)"),
        "hours": ("N", "with --bankroll, also report the risk for a trip this long"),
    },
    "Output": {
        "watch": ("", "draw the tables live, in place of the log"),
        "pace": ("SECONDS", "with --watch, the pause between steps (default 0.5; simulate 0.15)"),
        "log": ("messages|results", "show every message, or the results alone"),
        "remove-luck": ("", "also report the result with the luck of the cards taken out"),
        "bankroll": ("AMOUNT", "in casino, also report the risk of losing this many units"),
        "save": ("FILE", "also write the counter as a FILE.toml"),
        "record": ("FILE", "also write a row for each play to a new FILE.csv"),
        "report": ("FOLDER", "also write pages to publish, and a CSV, into a new or empty folder"),
        "plot": ("FILE", "also write a picture: PNG, SVG or PDF"),
    },
}
_HEADINGS = {name: heading for heading, options in _OPTIONS.items() for name in options}
TABLE = "players agent dealer rules limits timeout seed penetration backend"
_PLACE = "engine workers concurrency scheduler send"
RUN = f"{TABLE} {_PLACE} rounds within shoes tables remove-luck bankroll plot"


class Command(click.Command):
    """Its help lists the options under headings."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        def place(param: click.Parameter) -> int:
            return list(_OPTIONS).index(_HEADINGS.get(param.opts[0][2:], "Output"))

        options = sorted(
            (p for p in self.get_params(ctx) if isinstance(p, click.Option)), key=place
        )
        for index, group in groupby(options, place):
            with formatter.section(list(_OPTIONS)[index]):
                formatter.write_dl([row for p in group if (row := p.get_help_record(ctx))])


def command(
    *arguments: click.Argument, options: str, data: str, example: str, **helps: str
) -> Callable[[Callable[..., None]], Callable[[], click.Command]]:
    """Describes the command for a function, which gets the screen and then the options by name.

    `data` is the format that it offers beside text. `helps` reword options for this command. The
    command is made only when it is asked for, to keep the start quick.
    """

    def make(function: Callable[..., None]) -> click.Command:
        form = click.Choice(["text", data])
        params = [*arguments, *map(_option, sorted(options.split(), key=list(_HEADINGS).index))]
        params.append(click.Option(["--format"], type=form, default="text", help="default: text"))
        for param in params:
            if isinstance(param, click.Option):
                param.help = helps.get(str(param.name), param.help)

        def run(**given: Any) -> None:
            screen = click.get_current_context().obj
            with screen.kept_for_data(given["format"] != "text"):
                function(screen, **given)

        epilog = f"A SPEC is one of: {USAGE}.\n\n\b\nExample:\n  {example}"
        about = function.__doc__
        return Command(function.__name__, callback=run, params=params, help=about, epilog=epilog)

    return lambda function: partial(make, function)


def check_watch(watch: bool, pace: str | None, log: str | None, format: str) -> None:
    if watch:
        refuse("beside --watch", log=log, format=None if format == "text" else format)
    else:
        refuse("without --watch", pace=pace)


def game_argument(**settings: Any) -> click.Argument:
    return click.Argument(["game"], shell_complete=partial(_complete, GAMES), **settings)


def spec_argument(name: str, **settings: Any) -> click.Argument:
    return click.Argument([name], shell_complete=partial(_complete, BUILT_INS), **settings)


def _option(name: str) -> click.Option:
    value, purpose = _OPTIONS[_HEADINGS[name]][name]
    if not value:
        return click.Option([f"--{name}"], is_flag=True, help=purpose)
    settings: dict[str, Any] = {"metavar": value, "help": purpose, "callback": _has_a_value}
    if "|" in value:
        settings["type"] = click.Choice(value.split("|"))
        settings["default"] = value.split("|")[0] if name in ("engine", "game") else None
    elif value in ("SPEC", "FILE", "PATH"):
        settings["shell_complete"] = partial(_complete, BUILT_INS if value == "SPEC" else ())
    if name == "agent":
        return click.Option(["--agent", "agents"], multiple=True, **settings)
    return click.Option([f"--{name}"], multiple=name in ("against", "send"), **settings)


def _has_a_value(_ctx: click.Context, param: click.Parameter, value: Any) -> Any:
    """Click would take the next option for the missing value."""
    if any(str(word).startswith("--") for word in (value if param.multiple else [value])):
        raise click.UsageError(f"{param.opts[0]} needs a value.")
    return value


def _complete(
    words: Iterable[str], _ctx: object, _param: object, typed: str
) -> list[CompletionItem]:
    """The words that fit, or else the names of files."""
    fitting = [CompletionItem(word) for word in words if word.startswith(typed)]
    return fitting or [CompletionItem(typed, type="file")]
