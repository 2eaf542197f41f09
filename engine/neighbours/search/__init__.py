"""Finds the points nearest to a query, exactly or roughly. See docs/neighbour-search.md."""

from engine.neighbours.search.index import Index
from engine.neighbours.search.methods import build_index

__all__ = ["Index", "build_index"]
