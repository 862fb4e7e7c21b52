"""The stated limits on input."""

MAX_TEXT = 2**27
"""The longest text: characters of a string, line or cell, or bytes of a file read whole."""

MAX_EXPLAINED = 2**22
"""The most characters that `explain` takes: it returns an object for each word."""
