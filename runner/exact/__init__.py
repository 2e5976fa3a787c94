"""`odds` and `chart`: what is worked out exactly, with no cards dealt."""
