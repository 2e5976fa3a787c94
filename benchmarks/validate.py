"""Plays each casino rule set of the reference, and fails unless the results agree with it."""

import argparse
import json
import sys
from pathlib import Path

from benchmarks import counting, judging
from pitboss import simulate

REFERENCE = json.loads((Path(__file__).parent.parent / "tests/data/reference.json").read_text())
MARGINS = 1.7  # of the 95% interval, so an honest figure fails about once in a thousand
UNKNOWN_CUT = 0.0002  # the source of the published figures does not say where its cut card was
VARIANCE_ROUNDING = 0.002


def check(
    rules: str, penetration: float, truth: dict[str, float], rounds: float, seed: int
) -> bool:
    run = simulate(
        "casino", rules=rules, penetration=penetration, rounds=rounds, seed=seed, engine="compiled"
    )
    (seat,) = run.seats
    assert seat.ev.value is not None
    assert seat.ev.margin
    assert seat.sd
    ev = truth["ev"] if penetration else truth["basic"]
    agrees = abs(seat.ev.value - ev) <= MARGINS * seat.ev.margin + UNKNOWN_CUT * bool(penetration)
    line = f"{rules:19}{penetration:11g}{seat.ev.value:+11.4%} ± {seat.ev.margin:.4%}{ev:+11.4%}"
    line += f"{run.seconds:9.1f}"
    if "variance" in truth:
        # The square of a round's result has a standard deviation under 3.
        slack = VARIANCE_ROUNDING + 2 * MARGINS * 3 / run.rounds**0.5
        agrees &= abs(seat.sd**2 - truth["variance"]) <= slack
        line += f"  variance {seat.sd**2:.4f} against {truth['variance']}"
    print(line + "  DISAGREES" * (not agrees), flush=True)
    return agrees


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=float, default=1e9, help="for each set (default 1e9)")
    rounds = parser.parse_args().rounds
    print(f"{'Rules':19}{'Penetration':11}{'Measured':>21}{'Reference':>11}{'Seconds':>9}")
    cases = [
        (rules, penetration, truth)
        for section, penetration in (("casino_first_round", 0), ("casino_cut_card", 0.75))
        for rules, truth in REFERENCE[section]["rules"].items()
    ]
    # Each has its own seed, so that one run of luck does not show in every row.
    results = [check(*case, rounds, seed) for seed, case in enumerate(cases, start=1)]
    print()
    sys.exit(not all([*results, judging.validate(rounds), counting.validate(rounds)]))


if __name__ == "__main__":
    main()
