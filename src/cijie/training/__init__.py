"""Training, export and distillation: the only place for torch."""
