"""The keyword ranker: its stored statistics, and what happens before and after it."""
