"""`play`, `simulate` and `compare`: the job, the two engines, workers and the statistics."""
