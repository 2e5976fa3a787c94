"""The report of `grade`."""

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from pitboss.runner.grading.reports import Grade, headline, mistakes_made, unit_of
from pitboss.runner.output.results import Estimate, counted
from pitboss.runner.output.screen import Unbroken
from pitboss.runner.output.tables import new_table, shown

_ROWS = 10
_NO_COSTS = (
    "No other decision is graded, and no cost is known. Naming the rivals with\n"
    "--against, as plain functions, would give more."
)


def grade_lines(grade: Grade) -> list[RenderableType]:
    dealer = f", dealer {grade.dealer}" if grade.dealer else f" in seat {grade.seat}"
    facts = f"{counted(grade.rounds, 'round')}{dealer}, valued {grade.basis}"
    lines: list[RenderableType] = [
        Text(headline(grade), "bold" if grade.complete else "bold yellow"),
        Text(facts, "dim"),
        "",
        _verdict(grade),
        "",
        _NO_COSTS if grade.total_cost is None else _figures(grade),
    ]
    return lines + habit_lines(grade, _ROWS)


def habit_lines(grade: Grade, most: int) -> list[RenderableType]:
    if not (habits := grade.habits):
        return []
    has_rivals = habits[0].costliest.rivals is not None
    right = "System" if grade.system else "Best"
    columns = ("Habit", "Worst case") if has_rivals else ("Hand", "Played", right, "Worst case")
    table = new_table("", "Times", "Cost", *columns, numbers=2)
    replays: list[RenderableType] = []
    for row, habit in enumerate(habits[:most], start=1):
        worst = habit.costliest
        against = ", ".join(map(str, worst.rivals.totals)) if worst.rivals else worst.upcard
        plays = () if has_rivals else (worst.played, worst.best)
        figures = (f"{habit.times:,}", cost_text(habit.total_cost))
        table.add_row(
            str(row), *figures, habit.situation, *plays, f"{' '.join(worst.hand)} v {against}"
        )
        if worst.replay:
            replays.append(Unbroken(f"{row:<2} {worst.replay}"))
    lines: list[RenderableType] = ["", table]
    if rest := habits[most:]:
        more = counted(sum(habit.times for habit in rest), "more mistake")
        if grade.total_cost is not None:
            more += f", at a cost of {cost_text(sum(habit.total_cost or 0 for habit in rest))}"
        lines.append(Text(f"And {more}.", "dim"))
    if replays:
        how = ", as the last round since the shuffle" if grade.counting else ""
        lines += ["", Text(f"To replay each worst case{how}:", "dim"), *replays]
    return lines


def cost_text(cost: float | None) -> str:
    """With digits enough that no cost looks like none."""
    if cost is None:
        return "n/a"
    if 0 < cost < 0.0001:
        return "<0.0001"
    return f"{cost:,.{4 if 0 < cost < 0.001 else 3}f}"


def _figures(grade: Grade) -> Table:
    unit, sign = unit_of(grade), "+" if grade.dealer else ""
    title, each = "For a bet of 1" if grade.dealer else "", f"{unit} a round"
    table = new_table(title, "Estimate", "95% interval", "Unit", numbers=2)
    total = "Cost in all" if grade.cost else "Cost of those graded"
    table.add_row(total, cost_text(grade.total_cost), "", unit)
    table.add_row("Cost", *shown(grade.cost or Estimate()), each, style="bold")
    if grade.expected_ev:
        table.add_row("This bot wins", *shown(grade.expected_ev, sign=sign), each)
    for name, value in (("basic wins", grade.basic_ev), ("The best play wins", grade.best_ev)):
        if value is not None and grade.dealer:
            table.add_row(name, f"{value:+.5f}", "exact", each)
        elif value is not None:
            table.add_row(name, f"{value:.3f}", "approximate", each)
    return table


def _verdict(grade: Grade) -> Text:
    is_faulty = grade.mistakes or grade.wrong_bets
    style = "bold red" if is_faulty else "bold green" if grade.cost else "bold"
    verdict = Text(f"{mistakes_made(grade)}.", style)
    at_best = grade.expected_ev.high if grade.expected_ev else None
    if grade.system:
        verdict.append(
            "\nThe cost below is against perfect play, which no count reaches.", "not bold default"
        )
    elif grade.mistakes and at_best is not None and grade.basic_ev and at_best < grade.basic_ev:
        verdict.append(" It plays worse than basic.")
    elif grade.total_cost and not grade.mistakes and grade.rules:
        verdict.append(" All that it cost, basic or a counter gives up too.")
    return verdict
