"""Speed and memory, as ratios within one run. docs/speed.md holds the figures."""
