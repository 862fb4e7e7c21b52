"""Scorers turn a batch into scores: additively, by a vote, or by routing to another scorer."""
