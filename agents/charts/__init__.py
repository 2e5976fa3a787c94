"""Strategy charts: playing by one, reading a user's file, and drawing one from any strategy."""
