"""From a batch to scores: additively, by a vote, or by routing among several models."""
