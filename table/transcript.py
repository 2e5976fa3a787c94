"""A table's latest messages, kept so that a fault can be placed in its round."""

from collections import deque
from dataclasses import dataclass, field

from pitboss.table.channels import INBOX_SIZE
from pitboss.table.messages import Answer, Message, Question, RoundStarted, ShoeStarted

# A round sends every seat six messages or more, so no agent can be further behind than this.
_ROUNDS_KEPT = INBOX_SIZE // 6 + 3


@dataclass(slots=True)
class Page:
    """The messages of one round."""

    shoe: int
    round: int
    messages: list[Message] = field(default_factory=list)


class Transcript:
    def __init__(self) -> None:
        self._pages = deque([Page(1, 1)], maxlen=_ROUNDS_KEPT)

    def add(self, message: Message) -> None:
        if type(message) is RoundStarted:
            if message.round > 1:
                self._pages.append(Page(self._pages[-1].shoe, message.round))
        elif type(message) is ShoeStarted and message.origin != "discards":
            self._pages.append(Page(message.shoe, 1))
        self._pages[-1].messages.append(message)

    def page_at(self, seat: int, unread: int) -> Page:
        """The round of the last message that the seat took, or else the first round."""
        pages = [page for page in self._pages if page.messages] or [self._pages[0]]
        for page in reversed(pages):
            unread -= sum(_is_sent_to(seat, message) for message in page.messages)
            if unread < 0:
                return page
        return pages[0]


def _is_sent_to(seat: int, message: Message) -> bool:
    return message.seat == seat if isinstance(message, Question) else type(message) is not Answer
