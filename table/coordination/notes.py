"""Lets code in an agent's task leave a note for the user, which is shown once for the whole run."""

from contextvars import ContextVar

NOTES: ContextVar[set[str]] = ContextVar("notes")


def leave_note(text: str) -> None:
    NOTES.get(set()).add(text)
