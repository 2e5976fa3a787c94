"""Bots that are programs of their own, at the other end of a pipe. See docs/protocol.md."""

EXEC, HOSTED = "exec:", "hosted:"
