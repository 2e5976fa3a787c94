"""What a person at the table may see of the other seats' questions."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from pitboss.table.hands import Hand
from pitboss.table.messages import CardHidden, CardShown, Message, RoundStarted
from pitboss.table.questions import Turn


class Onlooker:
    """`people` are the seats of those who share the screen."""

    def __init__(self, people: Sequence[int], aces_drop: bool) -> None:
        self._people, self._aces_drop = list(people), aces_drop
        self._faces: dict[int | None, Hand] = defaultdict(Hand)
        self._face_down: dict[int | None, int] = defaultdict(int)

    def view_of(self, message: Message) -> Message:
        """Call this with each message in turn."""
        match message:
            case RoundStarted():
                self._faces.clear()
                self._face_down.clear()
            case CardHidden(seat):
                self._face_down[seat] += 1
            case CardShown(card, seat):
                self._faces[seat] = self._faces[seat].with_card(card, self._aces_drop)
                self._face_down[seat] -= message.was_face_down
            case Turn(seat=seat) if self._people != [seat]:
                hand = self._faces[seat] if self._face_down[seat] else message.hand
                is_secret = any(self._face_down.values())  # which a total to beat may give away
                return replace(message, hand=hand, to_beat=None if is_secret else message.to_beat)
        return message
