"""All use of rich."""
