"""The rules of each game, as generators that do no I/O."""
