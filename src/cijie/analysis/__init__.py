"""What is built on a Segmenter: keywords, and the discovery of new words."""
