"""The keyword ranker: its stored statistics and weights, and its reference."""
