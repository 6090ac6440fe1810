"""Text before and after the model: units, rules and tokens."""
