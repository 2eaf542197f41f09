"""Decision trees: growing and pruning. See docs/tree-methods.md."""

from engine.trees.complexity import cost_complexity
from engine.trees.growing import grow

__all__ = ["cost_complexity", "grow"]
