"""Each step of the core in plain Python: the specification that tests/native holds it to."""
