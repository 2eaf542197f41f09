"""The colours of a tree's answers."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QColor

from app.shell import theme
from app.widgets.legend import Entry
from engine.core.messages import msg
from engine.trees.tree import Floats, Problem

CLASS_COLOURS = ("candidate", "chosen", "accepted", "rejected", "gap", "muted")
_SHADES = 8


class Palette:
    """Classes take colours in turn, and numbers one of a few shades."""

    def __init__(self, problem: Problem) -> None:
        self.classes = problem.classes
        known = problem.answers[:: 1 + len(problem.answers) // 5000]
        self._ends = (
            np.nanquantile(known, [0.02, 0.98])
            if np.isfinite(known).any()
            else np.array([0.0, 1.0])
        )

    def places(self, answers: Floats) -> NDArray[np.int64]:
        if self.classes is not None:
            return answers.astype(np.int64) % len(CLASS_COLOURS)
        shares = (answers - self._ends[0]) / (np.ptp(self._ends) or 1)
        return np.asarray((shares * _SHADES).clip(0, _SHADES - 1), np.int64)

    @property
    def names(self) -> list[str]:
        """As `theme.colour` takes them."""
        if self.classes is not None:
            return list(CLASS_COLOURS)
        return [
            theme.heat_colour(0.2 + 0.62 * each / (_SHADES - 1)).name() for each in range(_SHADES)
        ]

    @property
    def colours(self) -> list[QColor]:
        return [QColor(theme.colour(name)) for name in self.names]

    @property
    def key(self) -> list[Entry]:
        if self.classes is None:
            ends = zip((self.names[0], self.names[-1]), self._ends, strict=True)
            return [(name, msg("{value:.4g}", value=end)) for name, end in ends]
        return [
            (name, msg("{label}", label=label[:14]))
            for name, label in zip(CLASS_COLOURS, self.classes, strict=False)
        ]
