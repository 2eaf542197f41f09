"""What a table view shows, and the Qt model that serves it a block at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from PySide6.QtCore import QAbstractTableModel, QObject, Qt, Signal

from app.widgets.basics import plain_tip
from app.widgets.painted_list import Index

Cell = tuple[str, str]  # its text, and its mark: a key of `MARK_COLOURS`, or ""
RowLabel = tuple[str, bool]  # its text, and whether the row is struck out

MARK_COLOURS = {
    "gap": "gap",
    "stray": "rejected",
    "odd": "rejected",
    "changed": "accepted",
    "filled": "candidate",
    "lit": "accent",
}
_BLOCK = 64
_MOST_BLOCKS = 2000
_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable


@dataclass(frozen=True)
class Heading:
    name: str
    detail: str = ""
    is_number: bool = False
    sorted: int = 0  # 1 rising, -1 falling
    filtered: bool = False
    lit: bool = False


class Content(Protocol):
    @property
    def headings(self) -> Sequence[Heading]: ...

    def __len__(self) -> int: ...

    def cells(self, column: int, rows: slice) -> Sequence[Cell]: ...

    def labels(self, rows: slice) -> Sequence[RowLabel]: ...

    def in_full(self, row: int, column: int) -> str:
        """For the editor and the tooltip."""
        ...


class TableModel(QAbstractTableModel):
    typed = Signal(int, int, str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.content: Content | None = None
        self.headings: Sequence[Heading] = ()
        self._rows = 0
        self._blocks: dict[tuple[int, int], Sequence[Any]] = {}

    def show(self, content: Content) -> None:
        """Content of the same shape keeps the selection and any open editor."""
        reshaped = (len(content), len(content.headings)) != (self._rows, len(self.headings))
        if reshaped:
            self.beginResetModel()
        self.content, self.headings, self._rows = content, content.headings, len(content)
        self._blocks = {}
        if reshaped:
            self.endResetModel()

    def cell(self, row: int, column: int) -> Cell:
        block = self._blocks.get((column, row // _BLOCK)) or self._fetch(column, row // _BLOCK)
        return block[row % _BLOCK]  # type: ignore[no-any-return]

    def label(self, row: int) -> RowLabel:
        return self.cell(row, -1)  # type: ignore[return-value]

    def _fetch(self, column: int, block: int) -> Sequence[Any]:
        assert self.content is not None
        if len(self._blocks) > _MOST_BLOCKS:
            self._blocks = {}
        rows = slice(block * _BLOCK, (block + 1) * _BLOCK)
        fetched = self.content.labels(rows) if column < 0 else self.content.cells(column, rows)
        self._blocks[column, block] = fetched
        return fetched

    def rowCount(self, parent: Index | None = None) -> int:
        return self._rows

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.headings)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _FLAGS

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        roles = Qt.ItemDataRole
        if self.content is None or not index.isValid():
            return None
        if role in (roles.EditRole, roles.AccessibleTextRole):
            return self.content.in_full(index.row(), index.column())
        if role == roles.ToolTipRole:
            text = self.content.in_full(index.row(), index.column())
            return plain_tip(text[:1000]) if len(text) > 12 else None
        return None

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        if value != self.data(index, role):
            self.typed.emit(index.row(), index.column(), str(value))
        return True

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> str | None:
        across = orientation == Qt.Orientation.Horizontal
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return self.headings[section].name if across else self.label(section)[0]
        if role == Qt.ItemDataRole.ToolTipRole and across:
            return plain_tip(self.headings[section].name)
        return None
