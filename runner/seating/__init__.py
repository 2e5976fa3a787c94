"""From a user's options to one table of live agents."""
