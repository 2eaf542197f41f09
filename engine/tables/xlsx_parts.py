"""What fastexcel does not tell of an XLSX sheet: its reach, error cells and number formats."""

import re
import zipfile
from collections import Counter, defaultdict
from functools import lru_cache
from itertools import pairwise
from operator import itemgetter
from pathlib import PurePosixPath
from xml.etree import ElementTree

from engine.tables.limits import MOST_BYTES, Extent

XLSX_BOOK, _LINKS, _STYLES = "xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/styles.xml"
_PLACED = re.compile(rb"""r\s*=\s*["']([A-Za-z]+)(\d+)["']""")
# Unless it is surely empty: formatting alone often reaches a sheet's last row.
_FILLED = re.compile(_PLACED.pattern + rb'(?!(?: \w+="\w*")* ?(?:/>|></))')
_UNPLACED = re.compile(rb"""c(?<=[<:]c)(?=[\s>/])(?![^<>]*\sr\s*=)""")
_ROW = re.compile(rb"""[<:]row\b(?:[^<>]*\sr\s*=\s*["'](\d+))?""")
_SHARED_USE = re.compile(rb"""t\s*=\s*["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d+)""")
_BLOCK_BYTES = 2**22
_ERROR = re.compile(
    rb'<c r="([A-Z]{1,3})(\d{1,7})"[^<>]* t="e"[^<>]*>(?:<f[^<]*(?:</f>)?)?<v>(#[!-;?-Z]{1,20})</v>'
)
_NUMBER = re.compile(rb'<c r="([A-Z]{1,3})\d+"(?: s="(\d+)")?(?: t="n")?>')
_BYTES_TO_JUDGE = 2**18
_BUILT_IN = {
    "1": "0",
    "2": "0.00",
    "3": "#,##0",
    "4": "#,##0.00",
    "9": "0%",
    "10": "0.00%",
    "11": "0.00E+00",
    "15": "d-mmm-yy",
    "17": "mmm-yy",
    "37": "#,##0 ;(#,##0)",
    "39": "#,##0.00;(#,##0.00)",
}


def sheet_xml(archive: zipfile.ZipFile, sheet: str) -> bytes:
    parts = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
    book, links = (
        ElementTree.fromstring(archive.read(parts[part])) for part in (XLSX_BOOK, _LINKS)
    )
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    for entry in book.iterfind(".//{*}sheet"):
        link = next((value for key, value in entry.items() if key.endswith("}id")), None)
        part = str(PurePosixPath("/xl", targets.get(link, ""))).removeprefix("/").lower()
        if entry.get("name") == sheet:
            return archive.read(parts.get(part) or parts[part.removeprefix("xl/")])
    raise KeyError(sheet)


def shared_text_sizes(archive: zipfile.ZipFile) -> list[int]:
    """In bytes, of the texts that cells name by their number."""
    names = (name for name in archive.namelist() if name.lower().endswith("sharedstrings.xml"))
    texts = b"".join(map(archive.read, names))
    claimed = re.search(rb"""uniqueCount\s*=\s*["']\+?(\d+)""", texts)
    if claimed and int(claimed[1]) > max(len(texts), _BLOCK_BYTES):
        raise ValueError("fastexcel would make room for texts that are not there")
    starts = [found.start() for found in re.finditer(rb"<(?:\w+:)?si\b", texts)]
    return [end - start for start, end in pairwise([*starts, len(texts)])]


def xlsx_extent(cells: bytes, shared_sizes: list[int]) -> Extent:
    """By the cells themselves. The range that a sheet claims is often wrong, and is not used."""
    rows = columns = start = 0
    has_unplaced = _UNPLACED.search(cells)  # such a cell follows the one before it
    while start < len(cells):
        end = cells.find(b"row", start + _BLOCK_BYTES) + 1 or len(cells)
        if found := (_PLACED if has_unplaced else _FILLED).findall(cells, start, end):
            letters, digits = (set(map(itemgetter(part), found)) for part in (0, 1))
            rows = max(rows, *map(int, digits))
            columns = max(columns, *(_place(each.upper()) + 1 for each in letters))
        start = end
    if has_unplaced:
        between = _ROW.split(cells)
        for number in between[1::2]:
            rows = max(rows, int(number)) if number else rows + 1
        columns += max(len(_UNPLACED.findall(row)) for row in between[::2])
    if max(shared_sizes, default=0) * rows * columns <= MOST_BYTES:
        return Extent(rows, columns)
    uses = (int(found[1]) for found in _SHARED_USE.finditer(cells))
    return Extent(rows, columns, sum(shared_sizes[at] for at in uses if at < len(shared_sizes)))


def xlsx_errors(cells: bytes) -> dict[tuple[int, int], str]:
    """By row and column, both from 0."""
    found = _ERROR.findall(cells) if b't="e"' in cells else []
    return {(int(row) - 1, _place(letters)): text.decode() for letters, row, text in found}


def number_formats(archive: zipfile.ZipFile, cells: bytes) -> dict[int, str]:
    """By column, the format of most of its first numbers or dates."""
    if not cells or _STYLES not in archive.namelist():
        return {}
    styles = ElementTree.fromstring(archive.read(_STYLES))
    own = styles.iterfind("{*}numFmts/*")
    codes = _BUILT_IN | {each.get("numFmtId", ""): each.get("formatCode", "") for each in own}
    by_style = dict(enumerate(each.get("numFmtId", "") for each in styles.iterfind("{*}cellXfs/*")))
    seen: dict[int, Counter[str]] = defaultdict(Counter)
    for letters, style in _NUMBER.findall(cells, 0, _BYTES_TO_JUDGE):
        seen[_place(letters)][codes.get(by_style.get(int(style or 0), ""), "")] += 1
    usual = {place: counts.most_common(1)[0][0] for place, counts in seen.items()}
    return {place: code for place, code in usual.items() if code.lower() not in ("", "general")}


@lru_cache(2**10)
def _place(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**power for power, letter in enumerate(letters[::-1])) - 1
