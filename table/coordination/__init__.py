"""A live table: the coordinator, a task for each seat, and the supervisor of the whole run."""
