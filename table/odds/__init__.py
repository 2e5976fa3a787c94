"""Exact probabilities, by enumeration with card removal. docs/odds.md explains the method."""
