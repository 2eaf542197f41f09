"""Losses on the true class's rank, for very many classes. See docs/labs/ranks.md."""
