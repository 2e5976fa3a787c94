"""From a SPEC or a user's file to an agent."""
