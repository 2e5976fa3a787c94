"""`--watch`: tables drawn live."""
