"""Finds #DIV/0! and its kin in an ODS sheet, which fastexcel hands over as gaps or zeros."""

import re
import zipfile
from itertools import product
from xml.etree import ElementTree

from engine.tables.gaps import ERROR

_CONTENT = "content.xml"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def ods_errors(
    archive: zipfile.ZipFile, sheet: str, height: int, width: int
) -> dict[tuple[int, int], str]:
    """By row and column, both from 0. Other kinds of workbook give none."""
    content = archive.read(_CONTENT) if _CONTENT in archive.namelist() else b""
    if not re.search(f'"error"|>(?:{ERROR})<'.encode(), content):
        return {}
    tables = ElementTree.fromstring(content).iter(f"{_TABLE}table")
    table = next(each for each in tables if each.get(f"{_TABLE}name") == sheet)
    found, top = {}, 0
    for row in table.iter(f"{_TABLE}table-row"):
        bottom, left = top + int(row.get(f"{_TABLE}number-rows-repeated", 1)), 0
        for cell in row:
            right = left + int(cell.get(f"{_TABLE}number-columns-repeated", 1))
            text = cell.findtext("{*}p") or ""
            if "error" in _value_types(cell) or re.fullmatch(ERROR, text):
                places = product(range(top, min(bottom, height)), range(left, min(right, width)))
                found.update(dict.fromkeys(places, text or "#ERROR!"))
            left = right
        top = bottom
    return found


def _value_types(cell: ElementTree.Element) -> list[str]:
    """The standard's, and LibreOffice's own."""
    return [value for key, value in cell.items() if key.endswith("}value-type")]
