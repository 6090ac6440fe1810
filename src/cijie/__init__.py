"""Multi-criteria Chinese word segmentation."""

__version__ = "0.1.0"
