"""What each decision cost, from the exact odds. docs/judging.md explains the method."""
