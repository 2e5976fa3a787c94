"""Card counters."""
