"""The runner: from a user's request to its result. docs/architecture.md maps the folders."""
