"""`cijie experiment`: a grid of recipe variants and seeds, and what their scores show."""
