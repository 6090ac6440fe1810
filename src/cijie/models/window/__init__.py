"""The window net: its stored tensors, its look-ups and its reference."""
