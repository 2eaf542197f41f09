"""Rows and cells that do not fit a table. See docs/outliers.md."""

from engine.outliers.comparison import Comparison, compare_methods
from engine.outliers.finding import find_outliers
from engine.outliers.parameters import DEFAULT_METHOD, METHODS
from engine.outliers.result import Outliers

__all__ = [
    "DEFAULT_METHOD",
    "METHODS",
    "Comparison",
    "Outliers",
    "compare_methods",
    "find_outliers",
]
