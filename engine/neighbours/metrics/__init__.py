"""Lessons on distances, and learning a distance from pairs. See docs/distances.md."""

from engine.neighbours.metrics.learning import LearnedMetric, LearningParameters, learn_metric

__all__ = ["LearnedMetric", "LearningParameters", "learn_metric"]
