"""Each step of the core in plain Python: its specification, which tests/native holds it equal to."""
