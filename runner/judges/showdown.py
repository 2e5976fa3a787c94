"""Showdown's judge."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import combinations
from typing import Any

import numpy as np

from pitboss.agents.solved import Solved
from pitboss.runner.judges.judge import Choice, Judge, Player, SeatOdds, Values
from pitboss.table.errors import InputError
from pitboss.table.games.game import GameConfig
from pitboss.table.games.showdown import Showdown
from pitboss.table.odds import showdown
from pitboss.table.odds.hands import Counts
from pitboss.table.odds.showdown import MOST_SOLVED, USUAL_TOTAL, Policy, Sweep
from pitboss.table.odds.showdown_luck import ShowdownLuck, likeliest_stand
from pitboss.table.questions import Answer, Turn
from pitboss.table.spots import HIT, STAND, Rivals, Spot

_SAFE_TOTAL = 10  # which no card can bust
_BUSTS_ON_ANY_CARD = 20  # since an ace is 11


class ShowdownJudge(Judge):
    """What a decision costs depends on the rivals, so without them it tells only sure mistakes."""

    basis = "only for sure mistakes, because the rivals' play is not known"
    unvalued = "Against rivals whose play is not known, only a sure mistake can be told in"
    has_costs = False
    needs_players = True

    def values(self, choice: Choice, unseen: Counts | None = None) -> Values:
        return {}

    def best_ev(self, seat: int) -> float | None:
        return None

    def blunder(self, choice: Choice) -> str | None:
        assert isinstance(choice, Turn)
        assert choice.rivals
        total, lead = choice.hand.total, max(choice.rivals.totals)
        if total == _BUSTS_ON_ANY_CARD or (_ends_the_game(choice.rivals) and total > lead):
            return HIT.value
        return STAND.value if _ends_the_game(choice.rivals) and total < lead else None

    def against(self, seat: int, rivals: Mapping[int, Player]) -> Judge:
        return _JudgeOfOneSeat(self.game, seat, rivals)

    def against_unknown(self, cause: str) -> Judge:
        judge = ShowdownJudge(self.game, None)
        judge.basis = f"only for sure mistakes, because {cause}"
        return judge

    def odds(self, players: Sequence[Player]) -> dict[str, Any]:
        if len(players) > MOST_SOLVED:
            raise InputError(
                f"odds solves showdown for 2 to {MOST_SOLVED} players. For more, use: "
                f"pitboss simulate showdown --players {len(players)} --remove-luck"
            )
        shares = showdown.shares_under([_policy(player, len(players)) for player in players])
        seats = [
            SeatOdds(n, it.name, ev)
            for n, (it, ev) in enumerate(zip(players, shares, strict=True), 1)
        ]
        return {"deck": "endless", "seats": seats}

    def yardstick(self, styles: Sequence[Any] = ()) -> ShowdownLuck:
        return ShowdownLuck(styles or [USUAL_TOTAL] * self.game.players)

    def style(self, decisions: Sequence[tuple[Turn, Answer]]) -> int:
        return likeliest_stand(decisions)

    def best(self) -> Solved:
        return Solved(is_nash=False)

    def nash(self) -> Solved:
        return Solved(is_nash=True)

    def habit(self, choice: Choice, played: str) -> str:
        """The words are taken as advice, so they keep apart positions that need other advice."""
        assert isinstance(choice, Turn)
        assert choice.rivals
        total, lead = choice.hand.total, max(choice.rivals.totals)
        if played == HIT and total == _BUSTS_ON_ANY_CARD:
            return "hits on 20, which always busts"
        place = "behind" if total < lead else "level" if total == lead else "ahead"
        words = f"{'hits' if played == HIT else 'sticks'} while {place}"
        on_total = f" on {total if total > _SAFE_TOTAL else '10 or less'}"
        if not _ends_the_game(choice.rivals):
            return f"{words}{on_total}, with play to come"
        words += on_total if total == lead else ""
        if played == STAND:
            return f"{words}, which ends the game"
        return f"{words}, when sticking would {'win' if total > lead else 'end the game'}"


class _JudgeOfOneSeat(ShowdownJudge):
    """Values a seat's decisions by its best reply to the rivals who really play.

    At a table of five or six, each four seats that might be the last ones in are solved apart.
    """

    unvalued = "More than four players were still in, which is too many to value"
    has_costs = True

    def __init__(self, game: GameConfig, seat: int, rivals: Mapping[int, Player]) -> None:
        super().__init__(game, None)
        names = list(dict.fromkeys(rival.name for rival in rivals.values()))
        whom = "rivals who stand on 17" if names == [Showdown.default_player] else ", ".join(names)
        self.basis = f"in an endless deck, against {whom}"
        size = min(game.players, MOST_SOLVED)

        @cache  # since many of the fours are alike
        def solve(*players: Player | None) -> Sweep:
            return showdown.best_reply([_policy(it, size) if it else None for it in players])

        self._sweeps: dict[tuple[int, ...], Sweep] = {
            seats: solve(*map(rivals.get, seats))
            for seats in combinations(range(1, game.players + 1), size)
            if seat in seats
        }

    def values(self, choice: Choice, unseen: Counts | None = None) -> Values:
        assert isinstance(choice, Turn)
        assert choice.rivals
        earlier, later = choice.others[: choice.seat - 1], choice.others[choice.seat - 1 :]
        hands = dict(enumerate([*earlier, choice.hand, *later], start=1))
        still_in = {seat for seat, hand in hands.items() if not hand.bust}
        for seats, sweep in self._sweeps.items():
            if still_in.issubset(seats):
                own, at = seats.index(choice.seat), sweep.position_of([hands[n] for n in seats])
                hit, stick = sweep.shares_after(own, int(choice.rivals.have_hit), np.array([at]))
                return {HIT.value: float(hit[0, own]), STAND.value: float(stick[0, own])}
        return {}

    def best_ev(self, seat: int) -> float | None:
        sweep = self._sweeps.get(tuple(range(1, self.game.players + 1)))
        return sweep.shares_of_a_deal()[seat - 1] if sweep else None

    def blunder(self, choice: Choice) -> str | None:
        return None


def _ends_the_game(rivals: Rivals) -> bool:
    """Whether to stick now would."""
    return not rivals.to_act and not rivals.have_hit


def _policy(player: Player, seats: int) -> tuple[Policy, list[Spot]]:
    if isinstance(player.strategy, Solved):  # which is far quicker than asking it
        return showdown.policy_of_sweep(player.strategy.sweep(seats))
    return (showdown.policy_by_rivals if player.sees_rivals else showdown.policy_by_spot)(player)


JUDGE = ShowdownJudge
