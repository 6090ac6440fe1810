"""What turns a token's margin into its confidence, which native/confidence.c computes."""

Calibration = tuple[float, float]
"""The slope and intercept, fitted on dev, that turn a margin into honest log-odds."""

UNCALIBRATED = (1.0, 0.0)
