"""The report's charts, as inline SVG."""

from html import escape

import numpy as np
import polars as pl
from numpy.typing import NDArray

from engine.cleaning.distribution import Bins, bins_for
from engine.core.messages import numeral, tr
from engine.imputation.filling import shown

_WIDTH, _HEIGHT, _LEFT, _TOP, _BOTTOM = 300, 104, 46, 16, 18


def before_and_after(before: pl.Series, after: pl.Series) -> str:
    """Each has its own axis: one wild value would squeeze the cleaned column into one bar."""
    both = bins_for(before, after)  # labels, though, keep one order
    charts = "".join(
        _histogram(column, both if both.labels else bins_for(column), style, title)
        for column, style, title in (
            (before, "before", tr("Before")),
            (after, "after", tr("After")),
        )
    )
    return f"<figure><figcaption>{escape(before.name)}</figcaption>{charts}</figure>\n"


def _histogram(column: pl.Series, bins: Bins, style: str, title: str) -> str:
    counts = bins.counts(column)
    heading = tr("{when}: {count:,} values", when=title, count=int(counts.sum()))
    floor = _HEIGHT - _BOTTOM
    return (
        f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" class="{style}">'
        + _text(_LEFT, _TOP - 5, "start", heading)
        + _text(_LEFT - 4, _TOP + 8, "end", numeral(counts.max(), ","))
        + _text(_LEFT - 4, floor, "end", tr("rows"))
        + _bars(counts)
        + f'<path d="M{_LEFT} {_TOP}V{floor}H{_WIDTH}"/>'
        + _ticks(bins, column)
        + "</svg>"
    )


def _bars(counts: NDArray[np.int64]) -> str:
    width, floor = (_WIDTH - _LEFT) / len(counts), _HEIGHT - _BOTTOM
    heights = np.maximum(counts / max(counts.max(), 1) * (floor - _TOP), 2)
    return "".join(
        f'<rect x="{_LEFT + place * width + 0.5:.1f}" y="{floor - heights[place]:.1f}" '
        f'width="{width - 1:.1f}" height="{heights[place]:.1f}"/>'
        for place in np.flatnonzero(counts)
    )


def _ticks(bins: Bins, column: pl.Series) -> str:
    below = _HEIGHT - 4
    if not bins.labels:
        low, high = ("" if each is None else shown(each) for each in (column.min(), column.max()))
        return _text(_LEFT, below, "start", low) + _text(_WIDTH, below, "end", high)
    width = (_WIDTH - _LEFT) / len(bins.labels)
    return "".join(
        _text(_LEFT + (place + 0.5) * width, below, "middle", label[: int(width / 6.5)])
        for place, label in enumerate(bins.labels)
    )


def _text(x: float, y: float, anchor: str, words: str) -> str:
    return f'<text x="{x:.1f}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'
