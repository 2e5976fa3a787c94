"""Live agents on channels."""
