"""A tree as a standalone SVG picture."""

import unicodedata
from collections.abc import Iterator
from html import escape

import numpy as np

from engine.core.messages import tr
from engine.trees.layout import tidy
from engine.trees.painting import TRACK, Paint, paint_for
from engine.trees.tree import NONE, Mask, Nodes, Tree
from engine.trees.wording import answer, contents, headline, one_line, question, rows_in

_MARGIN, _LEVEL, _BOX_HEIGHT, _BETWEEN_BOXES, _PADDING = 28, 122, 62, 16, 10
_NARROWEST_BOX, _WIDEST_BOX, _NARROWEST_PICTURE, _LEGEND_LINE = 96, 260, 560, 22
_INK, _MUTED, _LINE = "#1a1f29", "#565f6e", "#c3c9d3"
_FONT = "Segoe UI, Helvetica Neue, Helvetica, Arial, sans-serif"


def svg_lines(tree: Tree, closed: Mask | None) -> Iterator[str]:
    layout = tidy(tree, closed)
    nodes, paint = layout.order, paint_for(tree, layout.order)
    splits = set(tree.parent[nodes[1:]].tolist())
    titles = {n: (question if n in splits else answer)(tree, n) for n in nodes.tolist()}
    box = min(_WIDEST_BOX, max(_NARROWEST_BOX, *map(_width, titles.values())) + 2 * _PADDING)
    span = layout.right[0] * (box + _BETWEEN_BOXES)
    width = max(_NARROWEST_PICTURE, span + box + 2 * _MARGIN)
    heading, top = _heading(tree, nodes, paint, width)
    xs = (width - span) / 2 + layout.x * (box + _BETWEEN_BOXES)
    ys = top + tree.depth * _LEVEL
    height = ys[nodes].max() + _BOX_HEIGHT + _MARGIN
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height}" '
        f'viewBox="0 0 {width:.0f} {height}" font-family="{_FONT}" font-size="12" fill="{_INK}">'
    )
    yield _rect(0, 0, width, height, "#ffffff")
    yield from heading
    for node, title in titles.items():
        if (parent := tree.parent[node]) != NONE:
            yield _edge(tree, node, xs[parent], ys[parent] + _BOX_HEIGHT, xs[node], ys[node])
        hint = escape(one_line(f"{title}. {contents(tree, node)}"))
        yield f'<g transform="translate({xs[node]:.1f} {ys[node]})"><title>{hint}</title>'
        yield from _box(tree, node, title, node in splits, box, paint)
        yield "</g>"
    yield "</svg>"


def _heading(tree: Tree, nodes: Nodes, paint: Paint, width: float) -> tuple[list[str], int]:
    """The title and the legend, and where the tree can begin below them."""
    title = _fitted(str(headline(tree, (len(nodes) + 1) // 2)), (width - 2 * _MARGIN) / 1.3)
    hint = tr("The wider a branch, the more training rows take it.")
    parts = [
        _text(_MARGIN, 40, title, 'font-size="17" font-weight="600"'),
        _text(_MARGIN, 60, hint, f'fill="{_MUTED}"'),
    ]
    x, y = float(_MARGIN), 86
    for label, colour in paint.legend:
        text = _fitted(label, _WIDEST_BOX)
        if x + 18 + _width(text) > width - _MARGIN:
            x, y = _MARGIN, y + _LEGEND_LINE
        parts += [_rect(x, y - 10, 12, 12, colour, 'rx="3"'), _text(x + 18, y, text)]
        x += 30 + _width(text)
    return parts, y + _MARGIN


def _edge(tree: Tree, node: int, x0: float, y0: float, x1: float, y1: float) -> str:
    thickness, middle = 1.2 + 16 * tree.weight[node] / tree.weight[0], (y0 + y1) / 2
    word = tr("yes") if tree.left[tree.parent[node]] == node else tr("no")
    x, pill = (x0 + x1) / 2, _width(word) + 10
    return (
        f'<path d="M{x0:.1f} {y0}C{x0:.1f} {middle} {x1:.1f} {middle} {x1:.1f} {y1}" '
        f'fill="none" stroke="{_LINE}" stroke-width="{thickness:.1f}"/>'
        + _rect(x - pill / 2, middle - 9, pill, 18, "#ffffff", f'rx="9" stroke="{_LINE}"')
        + _text(x, middle + 3.5, word, f'text-anchor="middle" font-size="11" fill="{_MUTED}"')
    )


def _box(
    tree: Tree, node: int, title: str, is_split: bool, width: float, paint: Paint
) -> Iterator[str]:
    fill, line = ("#ffffff", _LINE) if is_split else (paint.wash(node), paint.colour(node))
    inner = width - 2 * _PADDING
    outline = f'rx="8" stroke="{line}" stroke-width="1.5"'
    yield _rect(-width / 2, 0, width, _BOX_HEIGHT, fill, outline)
    yield _text(
        0, 21, _fitted(title, inner), 'text-anchor="middle" font-size="13" font-weight="600"'
    )
    rows = str(rows_in(tree, node))
    yield _text(0, 38, rows, f'text-anchor="middle" font-size="11" fill="{_MUTED}"')
    x = -inner / 2
    yield _rect(x, 46, inner, 7, TRACK)
    for share, colour in paint.bar(node):
        yield _rect(x, 46, inner * share, 7, colour)
        x += inner * share


def _rect(x: float, y: float, width: float, height: float, fill: str, more: str = "") -> str:
    place = f'x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}"'
    return f'<rect {place} fill="{fill}" {more}/>'


def _text(x: float, y: float, text: str, more: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {more}>{escape(one_line(text))}</text>'


def _width(text: str) -> float:
    """A generous guess at 13 px, since the font is the viewer's."""
    return sum(map(_letter_width, text))


def _letter_width(letter: str) -> float:
    if letter in "MWmw@%…" or unicodedata.east_asian_width(letter) in "WF":
        return 13
    return 4.5 if letter in " .,:;'ijlft" else 9.8 if letter.isupper() else 7.8


def _fitted(text: str, room: float) -> str:
    """Cut in the middle, because a question ends in its threshold."""
    if _width(text) <= room + 0.01:
        return text
    half = (room - _width("…")) / 2
    head, tail = (
        int(np.cumsum([_letter_width(letter) for letter in letters]).searchsorted(half))
        for letters in (text, text[::-1])
    )
    return f"{text[:head]}…{text[len(text) - tail :]}"
