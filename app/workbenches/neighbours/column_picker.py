"""A labelled list of the table's columns, for a setting that names one."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from app.shell import theme
from app.widgets.basics import Chooser, label, row
from engine.core.messages import Message


class ColumnPicker(QWidget):
    def __init__(self, title: Message, choose: Callable[[str | None], object]) -> None:
        super().__init__()
        self.chooser = Chooser(title)
        self.chooser.activated.connect(lambda: choose(self.chooser.currentData()))
        row(self, label(str(title)), self.chooser, spacing=theme.SMALL).setStretch(1, 1)

    def show_columns(self, when_none: str, names: Sequence[str], current: str | None) -> None:
        self.chooser.clear()
        self.chooser.addItem(when_none, None)
        for name in names:
            self.chooser.addItem(name, name)
        self.chooser.setCurrentIndex(names.index(current) + 1 if current in names else 0)
