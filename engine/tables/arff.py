"""Weka's ARFF files, dense and sparse."""

import re

from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.tables.grid import Declared, Grid, frame_of_rows
from engine.tables.limits import check_row_bytes, check_size

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)", re.IGNORECASE)
_VALUE = re.compile(rf"{_QUOTED}|%.*|[^,\s{{}}]+")
_OPENING = re.compile(rb"(?:\s|%[^\n]*\n)*+@relation\s", re.IGNORECASE)
_TYPES: dict[str, Declared] = {
    "numeric": "number",
    "real": "number",
    "integer": "number",
    "date": "date",
}


def is_arff(text: bytes) -> bool:
    return bool(_OPENING.match(text))


def arff_grid(text: bytes) -> Grid:
    names: list[str] = []
    declared: list[Declared] = []
    omitted: list[str] = []  # what a sparse row means by leaving a column out
    rows: list[list[str]] = []
    in_data, lines = False, text.splitlines()
    for number, raw in enumerate(lines, 1):
        check_row_bytes(len(raw))
        line = raw.decode().strip()
        if not line or line.startswith("%"):
            continue
        if in_data:
            rows.append(_row(line, number, omitted))
        elif attribute := _ATTRIBUTE.match(line):
            kind = attribute[2]
            names.append(_unquoted(attribute[1]))
            declared.append(_TYPES.get(re.split(r"\W", kind)[0].lower(), "text"))
            omitted.append(next(iter(_values(kind)), "") if kind.startswith("{") else "0")
        else:
            in_data = line.lower().startswith("@data")
            if in_data:  # two bytes of a sparse row stand for all its cells
                check_size(len(lines) - number, len(names))
    return Grid(head=frame_of_rows(rows), names=tuple(names), declared=tuple(declared))


def _row(line: str, number: int, omitted: list[str]) -> list[str]:
    values = _values(re.sub(r",\s*\{[\d.]+\}$", "", line))  # without the row's weight
    if line.startswith("{"):
        given = dict(zip(values[::2], values[1::2], strict=False))
        row = [given.pop(str(place), default) for place, default in enumerate(omitted)]
        if not given and len(values) % 2 == 0:
            return row
    elif len(values) == len(omitted):
        return values
    raise StepglassError(
        msg(
            "Line {line:,} does not fit the {count:,} attributes that the file declares. "
            "Mend or remove that line.",
            line=number,
            count=len(omitted),
        )
    )


def _values(line: str) -> list[str]:
    return [_unquoted(value) for value in _VALUE.findall(line) if not value.startswith("%")]


def _unquoted(value: str) -> str:
    if value == "?":
        return ""
    if len(value) < 2 or value[0] not in "'\"":
        return value
    escapes = {"n": "\n", "t": "\t", "r": "\r"}
    return re.sub(r"\\(.)", lambda found: escapes.get(found[1], found[1]), value[1:-1])
