"""What people at the table may see of a game that has secrets."""

from collections.abc import Sequence

from pitboss.table.messages import Message, Said
from pitboss.table.questions import Answer, Question


def may_see(people: Sequence[int], message: Message) -> bool:
    """Whether every one of the seats that share the screen is meant to know of this message.

    Even that another seat was asked can give its hand away, so none of its questions is shown.
    """
    if isinstance(message, Question | Answer):
        return all(seat == message.seat for seat in people)
    return not isinstance(message, Said) or all(map(message.reaches, people))
