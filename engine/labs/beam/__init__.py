"""Beam search, beside greedy and exhaustive search. See docs/labs/beam.md."""
