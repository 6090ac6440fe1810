"""Building the table of known words that both architectures read."""
