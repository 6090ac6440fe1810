"""The compiled core. Only cijie.engine imports it."""
