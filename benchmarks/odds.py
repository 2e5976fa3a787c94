"""The exact odds, each in a fresh process."""

from collections.abc import Iterator

from benchmarks.measure import Figure, cost


def figures() -> Iterator[Figure]:
    for rules in ("6D S17 DAS", "8D H17 LS RSA HSA"):
        odds = sorted(cost(f"pitboss.odds('casino', rules={rules!r})") for _ in range(3))[1]
        basic = sorted(cost(f"pitboss.basic_strategy({rules!r})") for _ in range(3))[1]
        yield Figure(f"{rules}: CPU-seconds for the whole game", odds.cpu_seconds, most=5)
        yield Figure(f"{rules}: MB for the whole game", odds.megabytes, most=500)
        yield Figure(f"{rules}: seconds to derive basic", basic.seconds, most=2)
