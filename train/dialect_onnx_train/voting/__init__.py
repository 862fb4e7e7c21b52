"""The papers' systems: one set of features, several voters, and the majority."""
