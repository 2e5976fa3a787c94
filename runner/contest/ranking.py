"""From the entrants' results to standings, with one 5% risk shared by all pairs."""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from pitboss.runner.contest.progress import Form
from pitboss.runner.contest.reports import Standing
from pitboss.runner.simulation.estimates import ENOUGH_ALIKE, RISK, student_t

_ROUNDING = 1e-12


def rank(forms: Sequence[Form]) -> list[Standing]:
    forms = sorted((f for f in forms if f.rounds), key=lambda f: (-(f.score.value or 0), f.agent))
    numbers = sorted({number for form in forms for number in form.blocks})
    errors = [_errors(form, numbers) for form in forms]
    hidden = [_hidden_variance(*pair) for pair in zip(forms, errors, strict=True)]
    risk = RISK / max(1, math.comb(len(forms), 2))  # Bonferroni's rule
    apart = set()
    for a, b in combinations(range(len(forms)), 2):
        blocks = min(len(forms[a].blocks), len(forms[b].blocks))
        if blocks > 1:
            variance = _variance(errors[a] - errors[b], blocks) + hidden[a] + hidden[b]
            gap = (forms[a].score.value or 0) - (forms[b].score.value or 0)
            if _is_clear(gap, math.sqrt(variance), blocks, risk):
                apart.add((a, b))
    return [
        Standing(
            rank=1 + sum((other, place) in apart for other in range(place)),
            worst_rank=len(forms) - sum((place, other) in apart for other in range(len(forms))),
            agent=form.agent,
            rounds=form.rounds,
            score=form.score,
            tied_with=[
                rival.agent
                for other, rival in enumerate(forms)
                if other != place and (min(other, place), max(other, place)) not in apart
            ],
        )
        for place, form in enumerate(forms)
    ]


def _is_clear(gap: float, error: float, blocks: int, risk: float) -> bool:
    if error > _ROUNDING:
        return gap > error * student_t(blocks - 1, risk)
    return gap > _ROUNDING and blocks >= ENOUGH_ALIKE  # since a few may agree by chance


def _errors(form: Form, numbers: list[int]) -> np.ndarray:
    """What each block adds to the error of the score."""
    rounds, winnings = np.array([form.blocks.get(number, (0, 0)) for number in numbers], float).T
    errors: np.ndarray = (winnings - (form.score.value or 0) * rounds) / form.rounds
    return errors


def _variance(errors: np.ndarray, blocks: int) -> float:
    return float(np.square(errors).sum()) * blocks / (blocks - 1)


def _hidden_variance(form: Form, errors: np.ndarray) -> float:
    """A betting system can hide its risk from the blocks, but not from its own interval."""
    blocks = len(form.blocks)
    if not (form.bets_vary and form.score.margin and blocks > 1):
        return 0.0
    own = (form.score.margin / student_t(blocks - 1)) ** 2
    return max(0.0, own - _variance(errors, blocks))
