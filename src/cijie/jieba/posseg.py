"""Not offered. This module exists to say so."""

raise ImportError("cijie offers no part-of-speech tags: keep using jieba.posseg for them")
