"""Showdown's judge."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pitboss.agents.solved import Solved
from pitboss.runner.judges.judge import Choice, Judge, Player, SeatOdds, Values
from pitboss.table.errors import InputError
from pitboss.table.messages import Message, Turn
from pitboss.table.odds import showdown
from pitboss.table.odds.hands import Counts
from pitboss.table.odds.showdown import MOST_SOLVED, USUAL_TOTAL, Policy
from pitboss.table.odds.showdown_luck import ShowdownLuck, likeliest_stand
from pitboss.table.spots import HIT, STAND, Spot

_SAFE_TOTAL = 10  # which no card can bust
_BEST = Solved(is_nash=False)


class ShowdownJudge(Judge):
    basis = "in an endless deck, against rivals who stand on 17"
    unvalued = "More than four players were still in, which is too many to value"
    needs_players = True

    def values(self, choice: Choice, unseen: Counts | None = None) -> Values:
        assert isinstance(choice, Turn)
        assert choice.rivals
        if (seats := len(choice.rivals.totals) + 1) > MOST_SOLVED:
            return {}
        seat, have_hit, position = showdown.position_of(choice.hand.total, choice.rivals)
        hit, stick = _BEST.sweep(seats).shares_after(seat, have_hit, np.array([position]))
        return {HIT.value: float(hit[0, seat]), STAND.value: float(stick[0, seat])}

    def best_ev(self, seat: int) -> float | None:
        players = self.game.players
        return _BEST.sweep(players).shares_of_a_deal()[seat - 1] if players <= MOST_SOLVED else None

    def odds(self, players: Sequence[Player]) -> dict[str, Any]:
        if len(players) > MOST_SOLVED:
            raise InputError(
                f"odds solves showdown for 2 to {MOST_SOLVED} players. For more, use: "
                f"pitboss simulate showdown --players {len(players)} --remove-luck"
            )
        shares = showdown.shares_under([self._policy(player) for player in players])
        seats = [
            SeatOdds(n, it.name, ev)
            for n, (it, ev) in enumerate(zip(players, shares, strict=True), 1)
        ]
        return {"deck": "endless", "seats": seats}

    def yardstick(self, styles: Sequence[Any] = ()) -> ShowdownLuck:
        return ShowdownLuck(styles or [USUAL_TOTAL] * self.game.players)

    def style(self, messages: Sequence[Message], seat: int) -> int:
        return likeliest_stand(messages, seat)

    def best(self) -> Solved:
        return _BEST

    def nash(self) -> Solved:
        return Solved(is_nash=True)

    def habit(self, choice: Choice, played: str) -> str:
        assert isinstance(choice, Turn)
        assert choice.rivals
        total, rivals, lead = choice.hand.total, choice.rivals, max(choice.rivals.totals)
        place = "behind" if total < lead else "level" if total == lead else "ahead"
        words = f"{'hits' if played == HIT else 'sticks'} while {place}"
        if played == STAND and not rivals.to_act and not rivals.have_hit:
            return f"{words}, which ends the game"
        if total <= _SAFE_TOTAL:
            return f"{words}, on 10 or less"
        return f"{words}, on {'11 to 16' if total < USUAL_TOTAL else '17 or more'}"

    def _policy(self, player: Player) -> tuple[Policy, list[Spot]]:
        if isinstance(player.strategy, Solved):  # which is far quicker than asking it
            return showdown.policy_of_sweep(player.strategy.sweep(self.game.players))
        return (showdown.policy_by_rivals if player.sees_rivals else showdown.policy_by_spot)(
            player
        )


JUDGE = ShowdownJudge
