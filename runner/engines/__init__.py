"""How a job is played: by live agents, or compiled."""
