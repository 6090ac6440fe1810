"""What Python shares with the core: tokens, gap scores, units and dictionary entries."""
