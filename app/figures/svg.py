"""A drawing as SVG. Its texts stay text, and keep their widths in whatever font a viewer has."""

import base64
import re
from collections.abc import Iterator
from html import escape

from PySide6.QtCore import QBuffer, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QLinearGradient, QPainterPath, QPen

from app.figures.recording import Bitmap, Drawing, Shape, Text

_NOT_IN_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_CAPS = {Qt.PenCapStyle.SquareCap: "square", Qt.PenCapStyle.RoundCap: "round"}
_JOINS = {Qt.PenJoinStyle.BevelJoin: "bevel", Qt.PenJoinStyle.RoundJoin: "round"}
_COMMANDS = dict(zip(QPainterPath.ElementType, "MLC ", strict=True))
_PHOTO_QUALITY = 93


def svg_of(drawing: Drawing, description: str) -> Iterator[str]:
    """In many small pieces."""
    width, height = drawing.width, drawing.height
    yield (
        '<?xml version="1.0" encoding="UTF-8"?>\n<svg xmlns="http://www.w3.org/2000/svg" '
        f'xmlns:xlink="http://www.w3.org/1999/xlink" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}">\n<desc>{_escaped(description)}</desc>\n'
    )
    for number, group in enumerate(drawing.groups):
        opacity = f' opacity="{group.opacity:.3g}"' if group.opacity < 1 else ""
        yield f'<clipPath id="c{number}"><rect {_box(group.clip)}/></clipPath>'
        yield f'<g clip-path="url(#c{number})"{opacity}>\n'
        for place, mark in enumerate(group.marks):
            if isinstance(mark, Shape):
                yield _shape(mark, f"g{number}-{place}")
            else:
                yield _text(mark) if isinstance(mark, Text) else _bitmap(mark)
        yield "</g>\n"
    yield "</svg>\n"


def _shape(shape: Shape, name: str) -> str:
    path, gradient, fill = shape.path, "", 'fill="none"'
    if shape.brush.style() == Qt.BrushStyle.LinearGradientPattern:
        gradient, fill = _gradient(shape.brush, name), f'fill="url(#{name})"'
    elif shape.brush.style() != Qt.BrushStyle.NoBrush:
        fill = _paint("fill", shape.brush.color())
    if path.fillRule() == Qt.FillRule.OddEvenFill:
        fill += ' fill-rule="evenodd"'
    edges = "" if shape.is_smooth else ' shape-rendering="crispEdges"'
    return f'{gradient}<path d="{_outline(path)}" {fill}{_stroke(shape.pen)}{edges}/>\n'


def _outline(path: QPainterPath) -> str:
    parts, start = [], ""
    for each in map(path.elementAt, range(path.elementCount())):
        command, point = _COMMANDS[each.type], f"{_number(each.x)} {_number(each.y)}"
        start = point if command == "M" else start
        parts.append("Z" if command == "L" and point == start else command + point)
    return "".join(parts)


def _stroke(pen: QPen) -> str:
    if pen.style() == Qt.PenStyle.NoPen:
        return ""
    dashes = " ".join(_number(each * pen.widthF()) for each in pen.dashPattern())
    return (
        f' {_paint("stroke", pen.color())} stroke-width="{_number(pen.widthF())}" '
        f'stroke-linecap="{_CAPS.get(pen.capStyle(), "butt")}" '
        f'stroke-linejoin="{_JOINS.get(pen.joinStyle(), "miter")}"'
    ) + (f' stroke-dasharray="{dashes}"' if dashes else "")


def _gradient(brush: QBrush, name: str) -> str:
    ramp = brush.gradient()
    assert isinstance(ramp, QLinearGradient)
    start, end = (brush.transform().map(each) for each in (ramp.start(), ramp.finalStop()))
    stops = "".join(
        f'<stop offset="{at:.4g}" stop-color="{of.name()}"/>' for at, of in ramp.stops()
    )
    return (
        f'<linearGradient id="{name}" gradientUnits="userSpaceOnUse" x1="{_number(start.x())}" '
        f'y1="{_number(start.y())}" x2="{_number(end.x())}" y2="{_number(end.y())}">'
        f"{stops}</linearGradient>"
    )


def _text(text: Text) -> str:
    place, font = text.place, text.font
    matrix = place.m11(), place.m12(), place.m21(), place.m22(), place.dx(), place.dy()
    slant = ' font-style="italic"' if font.italic() else ""
    return (
        f'<text transform="matrix({" ".join(f"{each:.6g}" for each in matrix)})" '
        f"font-family=\"'{_escaped(font.family())}', sans-serif\" "
        f'font-size="{font.pixelSize()}" font-weight="{font.weight().value}"{slant} '
        f'{_paint("fill", text.colour)} textLength="{_number(text.width)}" '
        f'lengthAdjust="spacingAndGlyphs" xml:space="preserve">{_escaped(text.text)}</text>\n'
    )


def _bitmap(bitmap: Bitmap) -> str:
    buffer, kind = QBuffer(), "jpeg" if bitmap.is_photo else "png"
    bitmap.image.save(buffer, kind, _PHOTO_QUALITY if bitmap.is_photo else -1)  # type: ignore[call-overload]
    content = base64.b64encode(buffer.data().data()).decode()
    return (
        f'<image {_box(bitmap.target)} preserveAspectRatio="none" '
        f'xlink:href="data:image/{kind};base64,{content}"/>\n'
    )


def _paint(part: str, colour: QColor) -> str:
    opacity = f' {part}-opacity="{colour.alphaF():.3g}"' if colour.alpha() < 255 else ""
    return f'{part}="{colour.name()}"{opacity}'


def _box(rect: QRectF) -> str:
    x, y, width, height = map(_number, (rect.x(), rect.y(), rect.width(), rect.height()))
    return f'x="{x}" y="{y}" width="{width}" height="{height}"'


def _number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def _escaped(text: str) -> str:
    return escape(_NOT_IN_XML.sub(" ", text))
