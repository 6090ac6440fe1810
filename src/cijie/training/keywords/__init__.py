"""Counting word statistics, and fitting the keyword ranker."""
