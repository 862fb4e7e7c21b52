"""Our own models: additive n-grams, fitted for short and for long texts, and calibrated."""
