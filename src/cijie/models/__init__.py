"""Stored models, and the runtimes that turn text into gap scores."""
