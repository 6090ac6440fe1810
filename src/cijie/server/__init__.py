"""The HTTP service behind `cijie serve`. Its routes are public; its Python names are not."""
