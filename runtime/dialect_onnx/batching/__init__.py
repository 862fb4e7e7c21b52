"""Texts in bounded batches, so that memory does not grow with the input."""
