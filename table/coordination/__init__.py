"""The coordinator, its channels to each seat, and the supervisor that times the agents."""
