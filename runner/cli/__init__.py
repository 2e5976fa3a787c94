"""The command line: a file for each command, and all use of rich."""
