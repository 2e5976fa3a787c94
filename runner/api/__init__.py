"""A file for each command's Python function, where the user's input is checked."""
