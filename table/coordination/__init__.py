"""The coordinator, its channels to each seat, and the supervisor of the whole run."""
