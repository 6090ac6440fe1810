"""Training the part-of-speech tagger."""
