"""The one error that the command line shows without a traceback."""


class HighwaterError(Exception):
    """Something that the user can put right. The message says how."""
