"""Where a job runs: in threads, in processes or on a Dask cluster."""
