"""What fastexcel does not tell of an ODS workbook: how far it reaches, and its error cells."""

import re
from collections import defaultdict
from itertools import product
from xml.parsers import expat

from engine.tables.gaps import ERROR
from engine.tables.limits import Extent

ODS_CONTENT = "content.xml"
_CELLS = ("table:table-cell", "table:covered-table-cell")
_CONTENTS = re.compile(r"office:.*value.*|table:formula")
_ERROR = re.compile(ERROR)


class OdsSurvey:
    """One pass that expands nothing, since a few bytes can repeat a cell a billion times.

    It also refuses XML that is cut short, for whose end fastexcel would wait for ever.
    """

    def __init__(self, content: bytes) -> None:
        self._errors: dict[str, list[tuple[range, range, str]]] = defaultdict(list)
        self._reaches: dict[str, tuple[int, int]] = {}
        self._sheet, self._rows, self._columns = "", range(0), range(0)
        self._cell: dict[str, str] = {}
        self._texts: list[str] = []
        self._spaces = self._text_bytes = 0
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._open, self._close
        parser.CharacterDataHandler = self._texts.append
        parser.Parse(content, True)

    @property
    def extents(self) -> list[Extent]:
        """Of every sheet, since fastexcel loads them all."""
        return [Extent(*reach, self._text_bytes) for reach in self._reaches.values()]

    def errors(self, sheet: str) -> dict[tuple[int, int], str]:
        """#DIV/0! and its kin, which come as gaps or zeros. By row and column, both from 0."""
        found = self._errors[sheet]
        return {place: text for rows, columns, text in found for place in product(rows, columns)}

    def _open(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in _CELLS:
            self._columns = _next(self._columns, attributes.get("table:number-columns-repeated"))
            self._cell, self._spaces = attributes, 0
            self._texts.clear()
        elif tag == "table:table-row":
            self._rows = _next(self._rows, attributes.get("table:number-rows-repeated"))
            self._columns = range(0)
        elif tag == "table:table":
            self._sheet, self._rows = attributes.get("table:name", ""), range(0)
        elif tag == "text:s":
            self._spaces += abs(int(attributes.get("text:c", 1)))

    def _close(self, tag: str) -> None:
        if tag not in _CELLS or not any(map(_CONTENTS.fullmatch, self._cell)):
            return
        rows, columns, text = self._rows, self._columns, "".join(self._texts).strip()
        height, width = self._reaches.get(self._sheet, (0, 0))
        self._reaches[self._sheet] = max(height, rows.stop), max(width, columns.stop)
        size = len(text) + self._spaces + len(self._cell.get("office:string-value", ""))
        self._text_bytes += size * (rows.stop - rows.start) * (columns.stop - columns.start)
        kinds = self._cell.get("office:value-type"), self._cell.get("calcext:value-type")
        if "error" in kinds or _ERROR.fullmatch(text):
            self._errors[self._sheet].append((rows, columns, text or "#ERROR!"))


def _next(before: range, repeats: str | None) -> range:
    return range(before.stop, before.stop + abs(int(repeats or 1)))
