"""Fitting the language guard: the model's own words against those of other languages."""
