"""A table's latest messages, kept so that a fault can be placed in its round."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field

from pitboss.table.coordination.channels import Seat
from pitboss.table.messages import Message

_PAGES_KEPT = 8


@dataclass(slots=True)
class Page:
    """The messages of one round, which began after `start` announcements."""

    start: int
    shoe: int
    round: int
    messages: list[Message] = field(default_factory=list)


class Transcript:
    def __init__(self, seats: Iterable[Seat]) -> None:
        self._seats = tuple(seats)
        self._pages: deque[Page] = deque()

    def turn_page(self, page: Page) -> None:
        """Begin a round. Now and then, forget those that every seat has left behind."""
        pages = self._pages
        pages.append(page)
        if len(pages) > _PAGES_KEPT:
            least_heard = min([seat.inbox.heard for seat in self._seats])
            while len(pages) > 1 and pages[1].start < least_heard:
                pages.popleft()

    def page_at(self, heard: int) -> Page:
        """The round of the last announcement that a seat heard, or else the first round."""
        return next((page for page in reversed(self._pages) if page.start < heard), self._pages[0])
