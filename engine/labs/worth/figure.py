"""A chart of lines, bands, dots and tags as SVG, for a page that needs no other file."""

from html import escape

import numpy as np

from engine.core.layers import Band, Dots, Layer, Line, Points, Tags
from engine.core.messages import numeral
from engine.labs.panels import Chart

COLOURS = {
    "text": "#1a1f29",
    "muted": "#565f6e",
    "faint": "#a6adb9",
    "candidate": "#2f8fce",
    "accepted": "#00805d",
    "rejected": "#c24f00",
    "chosen": "#b07800",
    "gap": "#a8478c",
}
_LEFT, _TOP, _WIDTH, _HEIGHT = 90, 10, 640, 280


def text_of(words: object) -> str:
    """Whatever it holds, it stays text."""
    return escape(str(words))


def round_ticks(low: float, high: float) -> list[float]:
    rough = (high - low) / 7
    power = 10 ** np.floor(np.log10(rough))
    gap = next(each * power for each in (1, 2, 5, 10) if each * power >= rough)
    return [float(each * gap) for each in np.arange(np.ceil(low / gap), np.floor(high / gap) + 1)]


def figure_of(chart: Chart) -> str:
    left, right, bottom, top = chart.extent

    def place(points: Points) -> Points:
        return np.asarray((points - (left, top)) / (right - left, bottom - top) * (_WIDTH, _HEIGHT))

    axes = []
    for tick in round_ticks(left, right):
        x = place(np.array([tick, top]))[0]
        axes.append(_text(x, _HEIGHT + 18, numeral(tick, "z,.6g"), "middle"))
    for tick in round_ticks(bottom, top):
        y = place(np.array([left, tick]))[1]
        axes.append(f'<path d="M0 {y:.1f}H{_WIDTH}" stroke="#eceef2"/>')
        axes.append(_text(-8, y + 4, numeral(tick, "z,.10g"), "end"))
    axes.append(_text(_WIDTH / 2, _HEIGHT + 40, chart.across, "middle"))
    axes.append(
        f'<g transform="rotate(-90)">{_text(-_HEIGHT / 2, 14 - _LEFT, chart.up, "middle")}</g>'
    )
    marks = "".join(_mark(layer, place(_points_of(layer))) for layer in chart.layers)
    keys = "".join(
        f'<span><b style="color:{COLOURS[colour]}">■</b> {text_of(name)}</span>'
        if colour
        else f"<span>{text_of(name)}</span>"
        for colour, name in chart.legend
    )
    return (
        f"<figure><h3>{text_of(chart.title)}</h3>"
        f'<svg viewBox="{-_LEFT} {-_TOP} {_LEFT + _WIDTH + 10} {_HEIGHT + 60}" role="img" '
        f'aria-label="{text_of(chart.title)}" font-size="13">{"".join(axes)}'
        f'<svg width="{_WIDTH}" height="{_HEIGHT}">{marks}</svg></svg>'  # which clips them
        f"<figcaption>{keys}</figcaption></figure>"
    )


def _points_of(layer: Layer) -> Points:
    if isinstance(layer, Band):
        lows, highs = (np.column_stack([layer.across, each]) for each in (layer.lows, layer.highs))
        return np.concatenate([lows, highs[::-1]])
    assert isinstance(layer, Line | Dots | Tags)
    return layer.points


def _mark(layer: Layer, points: Points) -> str:
    assert isinstance(layer, Band | Line | Dots | Tags)
    colour, path = COLOURS[layer.colour], " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    if isinstance(layer, Band):
        return f'<polygon points="{path}" fill="{colour}" opacity="{layer.opacity}"/>'
    if isinstance(layer, Line):
        dashes = ' stroke-dasharray="6 4"' * layer.dashed
        pen = f'stroke="{colour}" stroke-width="{layer.width}"{dashes}'
        return f'<polyline points="{path}" fill="none" {pen}/>'
    if isinstance(layer, Tags):
        tags = zip(points, layer.texts, strict=True)
        return "".join(_text(x + 5, y + 4, words, "start") for (x, y), words in tags)
    dots = (f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{layer.size / 2}"/>' for x, y in points)
    return f'<g fill="{colour}">{"".join(dots)}</g>'


def _text(x: float, y: float, words: object, anchor: str) -> str:
    where = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"'
    return f'<text {where} fill="{COLOURS["muted"]}">{text_of(words)}</text>'
