"""Adapting an `ngram` model to a few rows, with nothing of it but its folder."""
