"""Readers of the public corpora behind the bundled models."""
