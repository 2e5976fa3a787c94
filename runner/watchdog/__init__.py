"""Ctrl-C, and bots that block. All looking at stacks happens here."""
