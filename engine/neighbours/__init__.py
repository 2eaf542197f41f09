"""Nearest neighbours. See docs/neighbours.md."""

from engine.neighbours.api import choose_k, cross_validate, predict
from engine.neighbours.metrics import learn_metric
from engine.neighbours.search import build_index

__all__ = ["build_index", "choose_k", "cross_validate", "learn_metric", "predict"]
