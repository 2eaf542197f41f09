"""The colours of a model's answers."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QColor

from app.shell import theme
from app.widgets.legend import Entry
from app.widgets.plot import Dots
from engine.core.messages import msg
from engine.tables.modelling.target import Floats, plain_number

_CLASS_COLOURS = ("candidate", "chosen", "accepted", "rejected", "text", "faint")
_SHADES = 8
_WASH = 50  # of 255
_WASH_INKS = replace(theme.LIGHT, text=theme.LIGHT.muted)
_SYMBOLS = ("o", "t1", "s", "d", "p", "h")


class Palette:
    """Where colours run out, the rarest classes share a grey. Numbers take a few shades."""

    def __init__(self, classes: tuple[str, ...] | None, answers: Floats) -> None:
        self.classes = classes
        known = answers[:: 1 + len(answers) // 5000]
        self._class_places = np.arange(len(self.classes or ()))
        if len(self._class_places) > len(_CLASS_COLOURS):
            sizes = np.bincount(
                known[np.isfinite(known)].astype(int), minlength=len(self._class_places)
            )
            self._class_places = np.argsort(np.argsort(-sizes, kind="stable")).clip(
                max=len(_CLASS_COLOURS) - 1
            )
        self._ends = (
            np.nanquantile(known, [0.02, 0.98])
            if np.isfinite(known).any()
            else np.array([0.0, 1.0])
        )

    def places(self, answers: Floats) -> NDArray[np.int64]:
        if self.classes is not None:
            return self._class_places.take(answers.astype(np.int64), mode="clip")
        shares = (answers - self._ends[0]) / (np.ptp(self._ends) or 1)
        return np.asarray((shares * _SHADES).clip(0, _SHADES - 1), np.int64)

    def dots(
        self, points: Floats, answers: Floats, among: int, opacity: float = 0.95
    ) -> list[Dots]:
        """Smaller the more they are `among`. Classes also differ in shape."""
        size, shades = float(np.clip(20 / max(among, 1) ** 0.24, 3, 11)), self.places(answers)
        names, symbols = self.names, _SYMBOLS if self.classes else _SYMBOLS[:1]
        return [
            Dots(points[shades == each], names[each], size, opacity, symbols[each % len(symbols)])
            for each in np.unique(shades).tolist()
        ]

    def wash(self, answers: Floats) -> NDArray[np.uint8]:
        """Pale RGBA pixels, to lie under the dots. They suit every theme, so they can be kept."""
        inks = (QColor(getattr(_WASH_INKS, name, name)) for name in self.names)
        colours = [(each.red(), each.green(), each.blue(), _WASH) for each in inks]
        return np.array(colours, np.uint8).take(self.places(answers), axis=0)

    @property
    def names(self) -> list[str]:
        """As `theme.colour` takes them."""
        if self.classes is not None:
            return list(_CLASS_COLOURS)
        return [
            theme.heat_colour(0.3 + 0.55 * each / (_SHADES - 1)).name() for each in range(_SHADES)
        ]

    @property
    def colours(self) -> list[QColor]:
        return [QColor(theme.colour(name)) for name in self.names]

    @property
    def key(self) -> list[Entry]:
        if self.classes is None:
            ends = zip((self.names[0], self.names[-1]), self._ends, strict=True)
            return [(name, msg("{value}", value=plain_number(end, 4))) for name, end in ends]
        members = [
            np.flatnonzero(self._class_places == each) for each in range(len(_CLASS_COLOURS))
        ]
        return [
            (
                name,
                msg("{label}", label=self.classes[own[0]][:14])
                if len(own) == 1
                else msg("{n} others", n=len(own)),
            )
            for name, own in zip(_CLASS_COLOURS, members, strict=True)
            if len(own)
        ]
