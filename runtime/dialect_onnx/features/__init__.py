"""Feature extraction: numpy over a whole batch."""
