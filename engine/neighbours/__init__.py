"""Nearest neighbours. See docs/neighbours.md."""

from engine.neighbours.search import build_index

__all__ = ["build_index"]
