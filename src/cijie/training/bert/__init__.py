"""Training and adapting the paper's model."""
