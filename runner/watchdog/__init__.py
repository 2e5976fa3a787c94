"""Stops code that blocks the event loop, and ends a process whatever bots have left running."""
