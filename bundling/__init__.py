"""Rebuilds the bundled models from their corpora. No user needs it, so it is not installed."""
