"""A model folder: finding it, its manifest and pipeline, and its checked files."""
