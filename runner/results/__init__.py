"""From rounds to exact sums, and from sums to estimates, reports and pictures."""
