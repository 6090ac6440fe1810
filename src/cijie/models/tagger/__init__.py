"""The part-of-speech tagger: its tag sets, its stored weights and its reference."""
