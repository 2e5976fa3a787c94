"""Pitboss, a blackjack table for bots. The names in `__all__` are the whole public API."""

from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from pitboss.agents.agent import Agent
    from pitboss.agents.basic import basic_strategy
    from pitboss.agents.counting.counter import CardCounter, Deviation
    from pitboss.runner.api.chart import ChartReport, chart
    from pitboss.runner.api.odds import Odds, odds
    from pitboss.runner.api.play import PlayResult, play, play_table
    from pitboss.runner.api.simulate import compare, simulate
    from pitboss.runner.results.estimates import Estimate
    from pitboss.runner.results.reports import Comparison, Simulation
    from pitboss.runner.results.seats import SeatReport
    from pitboss.table.cards import Card
    from pitboss.table.errors import AgentError, InputError, WorkerError
    from pitboss.table.hands import Hand
    from pitboss.table.messages import (
        BetRequest,
        CardShown,
        InsuranceRequest,
        Message,
        RoundAbandoned,
        RoundEnded,
        ShoeStarted,
        Turn,
    )
    from pitboss.table.rules import Rules
    from pitboss.table.spots import Action, Spot
else:

    def __getattr__(name):
        """Import each name when it is first used, so that a short game starts at once."""
        from importlib import import_module

        if name in __all__:
            for module in map(import_module, _HOMES):
                if hasattr(module, name):
                    globals()[name] = getattr(module, name)
                    return globals()[name]
        raise AttributeError(f"module 'pitboss' has no attribute {name!r}")

    def __dir__():
        return [*__all__, "__version__"]


# Lightest first.
_HOMES = (
    "pitboss.table.errors",
    "pitboss.table.messages",
    "pitboss.agents.counting.counter",
    "pitboss.runner.api.play",
    "pitboss.runner.api.odds",
    "pitboss.runner.api.chart",
    "pitboss.runner.results.seats",
    "pitboss.runner.api.simulate",
)

__all__ = [
    "Action",
    "Agent",
    "AgentError",
    "BetRequest",
    "Card",
    "CardCounter",
    "CardShown",
    "ChartReport",
    "Comparison",
    "Deviation",
    "Estimate",
    "Hand",
    "InputError",
    "InsuranceRequest",
    "Message",
    "Odds",
    "PlayResult",
    "RoundAbandoned",
    "RoundEnded",
    "Rules",
    "SeatReport",
    "ShoeStarted",
    "Simulation",
    "Spot",
    "Turn",
    "WorkerError",
    "basic_strategy",
    "chart",
    "compare",
    "odds",
    "play",
    "play_table",
    "simulate",
]
