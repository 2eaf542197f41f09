"""What fastexcel does not tell of an XLS workbook: how far it reaches, and its error cells."""

import struct
from collections.abc import Iterator, Sequence

from engine.tables.limits import Extent

_ERRORS = {
    0x00: "#NULL!",
    0x07: "#DIV/0!",
    0x0F: "#VALUE!",
    0x17: "#REF!",
    0x1D: "#NAME?",
    0x24: "#NUM!",
    0x2A: "#N/A",
}
_FORMULA, _END, _SHEET, _TRUTH_OR_ERROR = 0x0006, 0x000A, 0x0085, 0x0205
_CELLS = {_FORMULA, _TRUTH_OR_ERROR, 0x00BD, 0x00D6, 0x00FD, 0x0203, 0x0204, 0x027E}
_SMALLEST_IN_SECTORS, _SMALL_SECTOR, _ENTRY = 4096, 64, 128
_NO_SECTOR = 0xFFFFFFFA  # and above


class XlsSurvey:
    def __init__(self, content: bytes) -> None:
        self._book = _book_stream(content)
        sheets = (data for kind, data in _records(self._book, 0) if kind == _SHEET)
        self._starts = [_numbers(data[:4])[0] for data in sheets]

    @property
    def extents(self) -> Iterator[Extent]:
        """Of every sheet, since fastexcel loads them all."""
        for start in set(self._starts):
            records = _records(self._book, start)
            if places := [_place(data) for kind, data in records if kind in _CELLS]:
                rows, columns = zip(*places, strict=True)
                yield Extent(max(rows) + 1, max(columns) + 1)

    def errors(self, sheet: int) -> dict[tuple[int, int], str]:
        """#DIV/0! and its kin, which come as gaps. By row and column; all three count from 0."""
        found = {}
        for kind, data in _records(self._book, self._starts[sheet]):
            if kind == _TRUTH_OR_ERROR and data[7]:
                found[_place(data)] = _ERRORS.get(data[6], "#ERROR!")
            elif kind == _FORMULA and data[6] == 2 and data[12:14] == b"\xff\xff":
                found[_place(data)] = _ERRORS.get(data[8], "#ERROR!")
        return found


def _place(cell: bytes) -> tuple[int, int]:
    return struct.unpack_from("<HH", cell)


def _records(book: bytes, at: int) -> Iterator[tuple[int, bytes]]:
    while at + 4 <= len(book):
        kind, size = struct.unpack_from("<HH", book, at)
        if kind == _END:
            return
        yield kind, book[at + 4 : at + 4 + size]
        at += 4 + size


def _book_stream(content: bytes) -> bytes:
    """An XLS file is a small file system, in which tables chain the sectors of each stream."""
    size = 1 << content[30]
    body = content[size:]
    folder, _, _, small_table, _, more = _numbers(content[48:72])
    places = list(_numbers(content[76:512]))
    for _ in range(len(body) // size + 1):
        if more >= _NO_SECTOR:
            break
        *further, more = _numbers(body[more * size : (more + 1) * size])
        places += further
    else:
        raise ValueError("the list of tables is a loop")
    places = places[: len(body) // size]
    table = _numbers(b"".join(body[at * size : (at + 1) * size] for at in places))
    entries = _chain(body, size, table, folder)
    streams = {
        entries[at : at + 64].decode("utf-16-le", "ignore").split("\0")[0].lower(): at
        for at in range(0, len(entries), _ENTRY)
    }
    entry = streams["workbook" if "workbook" in streams else "book"]
    start, length = _numbers(entries[entry + 116 : entry + 124])
    if length >= _SMALLEST_IN_SECTORS:
        return _chain(body, size, table, start)
    small = _chain(body, size, table, _numbers(entries[116:120])[0])
    return _chain(small, _SMALL_SECTOR, _numbers(_chain(body, size, table, small_table)), start)


def _chain(body: bytes, size: int, table: Sequence[int], at: int) -> bytes:
    sectors: dict[int, bytes] = {}
    while at < len(table):
        if at in sectors:  # fastexcel would go round it until the memory is full
            raise ValueError("a chain of sectors is a loop")
        sectors[at] = body[at * size : (at + 1) * size]
        at = table[at]
    return b"".join(sectors.values())


def _numbers(data: bytes) -> tuple[int, ...]:
    return struct.unpack_from(f"<{len(data) // 4}I", data)
