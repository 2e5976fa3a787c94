"""The options of a run that is scored: its size, and the yardstick for its luck.

They stand apart from `inputs` so that `play` starts without the statistics.
"""

import math

from pitboss.authorship import is_built_in
from pitboss.runner.api.inputs import MAX_ROUNDS, MAX_SHOES, MAX_TABLES
from pitboss.runner.bots.specs import dealer_for
from pitboss.runner.checks import count_of, refuse
from pitboss.runner.engines.job import Job, rounds_a_shoe
from pitboss.runner.engines.table_config import TableConfig
from pitboss.runner.judges import judge_of
from pitboss.table.errors import InputError
from pitboss.table.luck import Yardstick

DEFAULT_ROUNDS = 50_000
DEFAULT_TABLES = 100
DEFAULT_PROGRAMS = 4  # running at once, unless two tables need more


def read_job(
    config: TableConfig, rounds: object, shoes: object, tables: object, concurrency: object
) -> Job:
    if rounds is not None:
        refuse("beside --rounds: give one or the other", shoes=shoes)
    shoes, tables = count_of(shoes, "--shoes", MAX_SHOES), count_of(tables, "--tables", MAX_TABLES)
    rounds = 0 if shoes else count_of(rounds, "--rounds", MAX_ROUNDS) or DEFAULT_ROUNDS
    enough = DEFAULT_TABLES if shoes else math.ceil(rounds / rounds_a_shoe(config.game))
    tables = tables or min(DEFAULT_TABLES, enough)
    if (shoes or 1) * tables > MAX_SHOES:
        raise InputError(f"--shoes times --tables must be at most {MAX_SHOES:,}.")
    concurrency = count_of(concurrency, "--concurrency", MAX_TABLES)
    if config.programs and not concurrency:
        concurrency = max(2, DEFAULT_PROGRAMS // config.programs)
    return Job(
        config, range(1, tables + 1), range(1, (shoes or 1) + 1), -(-rounds // tables), concurrency
    )


def read_luck(config: TableConfig, purpose: str = "--remove-luck") -> Yardstick:
    """Any yardstick is fair, and one that fits the dealer is sharp."""
    game, dealer = config.game, config.dealer
    if dealer and not is_built_in(dealer.strategy):  # a user's is not to be asked in advance
        dealer = dealer_for(None, game)
    return judge_of(game, purpose)(game, dealer and dealer.strategy).yardstick()
