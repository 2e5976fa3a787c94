"""Holds a contest: gathers its results from whoever deals, and writes its files."""

import time
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from pitboss.runner.caller import caller, error_of, on_early_end, with_notes, with_partial
from pitboss.runner.checks import FilePath
from pitboss.runner.contest.dealing import Plan
from pitboss.runner.contest.entrants import Field
from pitboss.runner.contest.pages import Report, write_report
from pitboss.runner.contest.progress import Progress
from pitboss.runner.contest.public import public_config, withholds_nothing
from pitboss.runner.contest.ranking import rank
from pitboss.runner.contest.reports import Tournament
from pitboss.runner.output.files import WriteError, save_picture, writing_files_of
from pitboss.runner.simulation.table_config import TableConfig
from pitboss.table.context import leave_note
from pitboss.table.errors import GameError
from pitboss.table.failures import AgentError

# Ranking a large field is slow, and must not take more than this share of the contest's time.
_TIME_FOR_NEWS = 0.05


class Holding:
    def __init__(
        self,
        config: TableConfig,
        plan: Plan,
        field: Field,
        report: FilePath | None,
        plot: FilePath | None,
    ) -> None:
        self._config, self._plan, self._field = config, plan, field
        self._report, self._plot = report, plot
        self._posts: dict[int, Progress] = {}  # the latest from each process that deals
        self._next_news = 0.0
        for name in field.namesakes if report is not None else ():
            leave_note(f"In the report, {name} is called {field.public_names[name]}.")

    def play(self, workers: int | None) -> Tournament:
        """The report is written even if the contest ends early."""
        plan = self._plan
        try:
            with on_early_end(self._with_results_so_far):
                plan.deal(self._config, workers, self._take_post)
                left = len(plan.entrants) - sum(len(it.exits) for it in self._posts.values())
                if left < plan.least:
                    needs = f"{left}, where this contest needs {plan.least}"
                    raise AgentError(f"Too few entrants are left: {needs}.")
        except GameError as error:
            self._with_results_so_far(error)
            raise
        result = self._result(None)
        with writing_files_of(with_notes(result)):
            self._write_report(result)
            self._draw(result)
        return result

    def _take_post(self, process: int, progress: Progress) -> None:
        self._posts[process] = progress
        show, started = caller().standings, time.monotonic()
        if show and started >= self._next_news:
            done = fmean(post.share_done for post in self._posts.values())
            show(replace(self._result(None), complete=False), done)
            self._next_news = started + (time.monotonic() - started) / _TIME_FOR_NEWS

    def _with_results_so_far(self, ending: BaseException) -> BaseException:
        result = self._result(ending)
        try:
            self._write_report(result)
        except WriteError as error:  # which must not hide why the contest ended
            leave_note(str(error))
        result = with_notes(result)
        if isinstance(ending, GameError):
            ending.partial = result
        return with_partial(ending, result)

    def _result(self, ending: BaseException | None) -> Tournament:
        posts, terms = self._posts.values(), self._plan.terms
        players = min((post.players for post in posts), default=self._config.game.players)
        game = replace(self._config.game, players=players)
        standings = rank([form for post in posts for form in post.forms])
        out = sorted((it.private for post in posts for it in post.exits), key=lambda it: it.agent)
        placed = {it.agent for it in standings} | {it.agent for it in out}
        dealer = self._config.dealer
        return Tournament(
            game=game.name,
            seed=self._config.seed,
            complete=ending is None,
            error=error_of(ending),
            standings=standings,
            disqualified=out,
            passed_over=self._field.passed_over,
            unfinished=sorted({it.name for it in self._plan.entrants} - placed),
            players=players,
            against=[it.name for it in terms.rivals] or self._house_players(self._config),
            dealer=dealer.name if dealer else None,
            match=terms.stints(replace(self._config, game=game))[-1].rounds,
            rules=game.house_rules,
            limits=game.limits if game.has_bets else None,
            budget=terms.budget,
            notes=sorted(caller().notes),
            scored_by=game.scored_by,
            is_luck_removed=game.is_built_in,
        )

    def _house_players(self, config: TableConfig) -> list[str]:
        """A game with a dealer may need more players than the one entrant."""
        seats = range(2, config.game.players + 1) if config.game.has_dealer else ()
        return [config.lineups[0][seat].name for seat in seats]

    def _published(self, result: Tournament) -> Tournament:
        """The result with only what may be published. A report is made from nothing else."""
        names, config = self._field.public_names, public_config(self._config)
        standings = [
            replace(it, agent=names[it.agent], tied_with=[names[other] for other in it.tied_with])
            for it in result.standings
        ]
        out = [it.public for post in self._posts.values() for it in post.exits if it.public]
        return replace(
            result,
            error=None,
            standings=standings,
            disqualified=sorted(out, key=lambda it: it.agent),
            passed_over=[replace(it, agent=names[it.agent]) for it in result.passed_over],
            unfinished=[names[name] for name in result.unfinished],
            against=[it.public.name for it in self._plan.terms.rivals]
            or self._house_players(config),
            dealer=config.dealer.name if config.dealer else None,
            notes=[],
        )

    def _command(self) -> str | None:
        """The one that repeats the contest, unless it would show something that is withheld."""
        config, terms = self._config, self._plan.terms
        if any(bot.pickled for bot in (*self._plan.entrants, *terms.rivals)):
            return None
        entries, rivals = self._field.entries, [rival.entry for rival in terms.rivals]
        specs = [*entries, *rivals, config.game.spec, *(bot.spec for bot in config.factories)]
        is_public = all(spec and withholds_nothing(spec) for spec in specs)
        return terms.command(config, entries, rivals) if is_public else None

    def _write_report(self, result: Tournament) -> None:
        if self._report is None or not (result.standings or result.disqualified):
            return
        names, posts = self._field.public_names, self._posts.values()
        report = Report(
            self._published(result),
            {names[name]: found for post in posts for name, found in post.habits.items()},
            {names[form.agent]: form.average_bet for post in posts for form in post.forms},
            {it.public.name: it.public.file for it in self._plan.entrants if it.file},
            self._command(),
            self._config.game.kind.stand_word,
        )
        write_report(report, self._report)

    def _draw(self, result: Tournament) -> None:
        if self._plot is None:
            return
        from pitboss.runner.contest.pictures import figure_of

        plot = Path(self._plot).expanduser().resolve()
        is_public = self._report and plot.is_relative_to(Path(self._report).expanduser().resolve())
        save_picture(figure_of(self._published(result) if is_public else result), self._plot)
