"""What is worked out from the odds and from runs."""
