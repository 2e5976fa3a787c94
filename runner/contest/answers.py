"""The latest answers at a table, so that a script can stand in for a bot in a replay."""

from collections import deque
from collections.abc import Iterable

from pitboss.agents.strategies import DECLINE, INSURE
from pitboss.table.messages import Message, ShoeStarted
from pitboss.table.questions import Answer, InsuranceRequest, Question, Turn

_LONGEST_SCRIPT = 500  # answers, which must fit in a command


class Answers:
    def __init__(self, seats: Iterable[int]) -> None:
        self._shoe = 1
        self._asked: dict[int, Question] = {}
        self._given: dict[int, deque[tuple[int, str]]] = {
            seat: deque(maxlen=_LONGEST_SCRIPT) for seat in seats
        }

    def follow(self, message: Message) -> None:
        if type(message) is ShoeStarted:
            self._shoe = message.shoe
        elif isinstance(message, Question):
            self._asked[message.seat] = message
        elif isinstance(message, Answer) and message.seat in self._given:
            asked, given = self._asked[message.seat], self._given[message.seat]
            if isinstance(asked, Turn):
                given.append((self._shoe, str(message.value)))
            elif isinstance(asked, InsuranceRequest):
                given.append((self._shoe, INSURE if message.value else DECLINE))

    def first_whole_shoe(self, seat: int) -> int:
        """From this shoe on, all the seat's answers are still known."""
        given = self._given[seat]
        return given[0][0] + 1 if len(given) == given.maxlen else 1

    def script(self, seat: int, first_shoe: int) -> str:
        """The SPEC that answers as the seat has done, from that shoe on."""
        return "script:" + ",".join(word for shoe, word in self._given[seat] if shoe >= first_shoe)
