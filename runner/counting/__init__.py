"""`indices` and `bets`: a card counter's plays, its bets, and what they earn."""
