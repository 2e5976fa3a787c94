"""The agents: the base class and its receive loop, and every built-in player and dealer."""
