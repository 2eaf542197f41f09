"""What fastexcel leaves out of an XLSX sheet: its error cells and its number formats."""

import re
import zipfile
from collections import Counter, defaultdict
from pathlib import PurePosixPath
from xml.etree import ElementTree

_BOOK, _LINKS, _STYLES = "xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/styles.xml"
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
    """Empty for other kinds of workbook."""
    parts = archive.namelist()
    if _BOOK not in parts or _LINKS not in parts:
        return b""
    book, links = (ElementTree.fromstring(archive.read(part)) for part in (_BOOK, _LINKS))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    for entry in book.iterfind(".//{*}sheet"):
        link = next((value for key, value in entry.items() if key.endswith("}id")), None)
        part = str(PurePosixPath("/xl", targets.get(link, ""))).removeprefix("/")
        if entry.get("name") == sheet and part in parts:
            return archive.read(part)
    return b""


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


def _place(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**power for power, letter in enumerate(letters[::-1])) - 1
