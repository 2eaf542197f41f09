"""Help ▸ About: the version, the credits, and the licence of everything that was installed."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import (
    QColor,
    QFontDatabase,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextTable,
)
from PySide6.QtWidgets import QDialog, QLabel, QTextBrowser, QWidget

from app.shell import theme
from app.shell.paths import resource_path
from app.widgets.basics import Chooser, button, column, label, row
from engine import __version__
from engine.core.messages import msg, tr


class About(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(tr("About Stepglass"))
        # An installer adds this folder. pip keeps each licence with its library instead.
        licences = Path(resource_path("licences")).glob("*.txt")
        self._licences = sorted(licences, key=lambda path: path.name.casefold())
        self.subject = Chooser(msg("Credits and licences"), letters=32)
        self.subject.addItem(tr("Credits"))
        self.subject.addItems([tr("Licence of {name}", name=each.stem) for each in self._licences])
        self.subject.currentIndexChanged.connect(self._show_subject)
        self.text = QTextBrowser(openLinks=False)
        self.text.setAccessibleName(tr("Credits and licences"))
        self.text.document().setDocumentMargin(theme.MEDIUM)
        mark = QLabel()
        mark.setPixmap(parent.windowIcon().pixmap(64))
        heading = column(
            None,
            label(f"Stepglass {__version__}", "title"),
            label(tr("Classic machine learning, one visible step at a time.")),
            label(tr("Free software under the MIT licence. It uses Qt under the LGPL."), "muted"),
            spacing=0,
        )
        column(
            self,
            row(None, mark, heading, ..., spacing=theme.LARGE),
            self.text,
            row(None, self.subject, ..., button(msg("Close"), self.close, role="primary")),
            spacing=theme.MEDIUM,
            margin=theme.LARGE,
        )
        self.subject.setVisible(bool(self._licences))
        self.resize(780, 600)
        self._show_subject(0)

    def _show_subject(self, index: int) -> None:
        if index == 0:
            self.text.setFont(self.font())
            credits = Path(resource_path("CREDITS.md")).read_text("utf-8")
            self.text.setMarkdown(credits.removeprefix("# Credits"))  # the dialog has a title
            _restyle(self.text.document())
        else:
            self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
            self.text.setPlainText(self._licences[index - 1].read_text("utf-8"))


def _restyle(document: QTextDocument) -> None:
    """Qt's Markdown has huge, cramped headings and heavy tables, and no style sheet reaches it."""
    block = document.begin()
    while block.isValid():
        if (shape := block.blockFormat()).headingLevel():
            cursor = QTextCursor(block)
            shape.setTopMargin(theme.LARGE)
            shape.setBottomMargin(theme.SMALL)
            cursor.setBlockFormat(shape)
            cursor.movePosition(cursor.MoveOperation.EndOfBlock, cursor.MoveMode.KeepAnchor)
            letters = cursor.charFormat()
            letters.setProperty(QTextFormat.Property.FontSizeAdjustment, 0)
            cursor.setCharFormat(letters)
        block = block.next()
    for table in document.rootFrame().childFrames():
        if isinstance(table, QTextTable):
            rules = table.format()
            rules.setBorderBrush(QColor(theme.colours().line))
            rules.setBorderStyle(rules.BorderStyle.BorderStyle_Solid)
            rules.setCellPadding(theme.TIGHT)
            rules.setTopMargin(theme.SMALL)
            table.setFormat(rules)
