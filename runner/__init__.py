"""The runner: seating tables, running many, statistics, and the command line."""
