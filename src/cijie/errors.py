"""The errors that a user can cause and mend. The command line prints them without a traceback."""


class CijieError(ValueError):
    """Bad input: a file, an option, a criterion or a recipe."""


class ModelError(CijieError):
    """A model that is missing, damaged or written by a newer release."""
