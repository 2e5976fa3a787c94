"""A tournament: who meets whom, who is out, and who is ahead. See docs/tournaments.md."""
