"""Not offered. This module exists to say so."""

raise ImportError("cijie offers no keyword extraction: keep using jieba.analyse for it")
