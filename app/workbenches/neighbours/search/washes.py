"""Pale shapes to lie under a plot's dots."""

from collections.abc import Mapping, Sequence

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage, QPainter, QPolygonF

from app.shell import theme
from app.widgets.plot import Extent, Picture, Points

_ACROSS, _DOWN = 1500, 900  # pixels
_MARGINS = 1, 0.25  # a view may show more than the extent; a projector's, far more across
_OPACITY = 0.2


def washes(shapes: Mapping[str, Sequence[Points]], extent: Extent) -> Picture:
    """By the name of their colour. Later ones replace earlier ones, so overlaps are no darker."""
    pixels = np.zeros((_DOWN, _ACROSS, 4), np.uint8)
    image = QImage(pixels.data, _ACROSS, _DOWN, QImage.Format.Format_RGBA8888)
    margin = np.outer(np.diff(extent)[::2] * _MARGINS, (-1, 1)).ravel()
    left, right, bottom, top = (extent + margin).tolist()
    corner, sides = np.array([left, bottom]), np.array([right - left, top - bottom])
    with QPainter(image) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
        painter.setPen(Qt.PenStyle.NoPen)
        for colour, own in shapes.items():
            # A picture is not redrawn for a new theme, and these shades suit both.
            painter.setBrush(theme.faded(getattr(theme.ON_PICTURES, colour), _OPACITY))
            for shape in own:
                corners = ((shape - corner) / sides * (_ACROSS, _DOWN)).tolist()
                painter.drawPolygon(QPolygonF([QPointF(*each) for each in corners]))
    return Picture(pixels, (left, right, bottom, top))
