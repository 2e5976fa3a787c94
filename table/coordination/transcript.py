"""A table's latest messages, kept so that a fault can be placed in its round."""

from collections import deque
from dataclasses import dataclass, field

from pitboss.table.messages import Message


@dataclass(slots=True)
class Page:
    """The messages of one round, which began after `start` announcements."""

    start: int
    shoe: int
    round: int
    messages: list[Message] = field(default_factory=list)


class Transcript:
    def __init__(self) -> None:
        self._pages: deque[Page] = deque()

    def turn_page(self, page: Page, least_heard: int) -> None:
        """Begin a round, and forget those that every seat has left behind."""
        pages = self._pages
        pages.append(page)
        while len(pages) > 1 and pages[1].start < least_heard:
            pages.popleft()

    def page_at(self, heard: int) -> Page:
        """The round of the last announcement that a seat heard, or else the first round."""
        return next((page for page in reversed(self._pages) if page.start < heard), self._pages[0])
