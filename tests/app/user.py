"""Someone at the window, with a mouse and a keyboard."""

import time

import numpy as np
from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLineEdit

from app.shell.window import MainWindow

LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier
CTRL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier


def pixels(widget):
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    channels = np.asarray(image.constBits()).astype(np.int16)
    return channels.reshape(image.height(), image.width(), 4)[..., :3]


def has_colour(widget, colour):
    wanted = [int(colour[at : at + 2], 16) for at in (1, 3, 5)]
    return bool((pixels(widget) == wanted).all(axis=2).any())


def lines(items):
    """All that a list says."""
    return [str(items.item(place)) for place in range(items.count)]


class User:
    def __init__(self, qtbot, paths=()):
        self.window, self.mishaps = MainWindow(), []
        self.window.mishaps.happened.connect(self.mishaps.append)
        self.window.resize(1280, 720)
        with qtbot.waitActive(self.window):
            self.window.show()
            self.window.activateWindow()
        self.window.begin(paths)

    @property
    def bench(self):
        return self.window.bench

    @property
    def page(self):
        return self.bench.page

    @property
    def caption(self):
        return self.page.player.caption.text()

    @property
    def banner(self):
        return self.window.banner.text.text() if self.window.banner.isVisible() else ""

    def wait_for(self, condition, seconds=60):
        deadline = time.monotonic() + seconds
        while True:
            for _ in range(3):
                QApplication.processEvents()
            if condition():
                return
            assert time.monotonic() < deadline and not self.mishaps, (self.banner, self.mishaps)
            time.sleep(0.002)

    def settle(self):
        def quiet():
            loading = self.window.tab_name in self.window.hosts and self.bench is None
            return (
                self.window.workspace.settled
                and self.window.lecturer.settled
                and not loading
                and (not self.bench or self.bench.settled)
            )

        self.wait_for(quiet)
        self.wait_for(quiet)  # a result that came in the last round is not yet laid out

    def go_to(self, tab, page=None):
        self._click_tab(self.window.tab_bar, 1 + list(self.window.hosts).index(tab))
        if page is not None:
            names = [kind.name for kind in self.bench.page_types]
            self._click_tab(self.bench.panels.page_tabs, names.index(page))

    def _click_tab(self, bar, index):
        self.click(bar, bar.tabRect(index).center())

    def click(self, widget, at=None, settle=True):
        assert widget.isVisible() and widget.isEnabled()
        default = (
            QPoint(8, widget.height() // 2)
            if hasattr(widget, "checkState")
            else widget.rect().center()
        )
        QTest.mouseClick(widget, LEFT, PLAIN, default if at is None else QPointF(at).toPoint())
        if settle:
            self.settle()

    def click_item(self, items, place):
        items.scrollTo(items.model().index(place))
        self.click(items.viewport(), items.item_rect(place).center())

    def press_button(self, text, within=None, settle=True):
        buttons = (within or self.window).findChildren(QAbstractButton)
        (found,) = [each for each in buttons if each.isVisible() and each.text() == text]
        self.click(found, settle=settle)

    def drag(self, widget, start, end):
        start, end = QPointF(start), QPointF(end)
        QTest.mousePress(widget, LEFT, PLAIN, start.toPoint())
        for step in range(1, 6):
            QTest.mouseMove(widget, (start + (end - start) * step / 5).toPoint())
        QTest.mouseRelease(widget, LEFT, PLAIN, end.toPoint())
        self.settle()

    def key(self, key, modifiers=PLAIN, settle=True):
        QTest.keyClick(self.window.windowHandle(), getattr(Qt.Key, f"Key_{key}"), modifiers)
        if settle:
            self.settle()

    def type_setting(self, name, text, settle=True):
        box = self.bench.forms[self.page.settings_field].fields[name].box
        box.setFocus()
        box.selectAll()
        QTest.keyClick(box, Qt.Key.Key_Delete)
        QTest.keyClicks(box, text)
        self.key("Return", settle=settle)

    def choose(self, box, text, settle=True):
        """Walks a drop-down list with the keyboard."""
        box.showPopup()
        QTest.keyClick(box.view(), Qt.Key.Key_Home)
        assert box.findText(text) >= 0
        for _ in range(box.findText(text)):
            QTest.keyClick(box.view(), Qt.Key.Key_Down)
        QTest.keyClick(box.view(), Qt.Key.Key_Return)
        self.window.activateWindow()
        if settle:
            self.settle()

    def menu(self, menu, text):
        menu.popup(QPoint(100, 100))
        (action,) = [each for each in menu.actions() if each.text() == text]
        QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(action).center())
        self.window.activateWindow()
        self.settle()

    @property
    def popup(self):
        return QApplication.activePopupWidget()

    def close_popup(self):
        if self.popup:
            self.popup.close()
        self.window.activateWindow()
        self.settle()

    def drop(self, *paths):
        mime = QMimeData()
        mime.setUrls([QUrl.fromLocalFile(path) for path in paths])
        actions, place = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction, QPoint(600, 300)
        QApplication.sendEvent(self.window, QDragEnterEvent(place, actions, mime, LEFT, SHIFT))
        event = QDropEvent(QPointF(place), actions, mime, LEFT, SHIFT)
        QApplication.sendEvent(self.window, event)
        assert event.dropAction() == Qt.DropAction.CopyAction  # a move would delete the original
        self.settle()

    def will_answer(self, *answers):
        """For each dialog that comes up: a path to type, or the text of a button to press."""
        waiting = list(answers)

        def answer():
            dialog = QApplication.activeModalWidget()
            if dialog is None:
                QTimer.singleShot(5, self.window, answer)
                return
            given = waiting.pop(0)
            QTimer.singleShot(5, self.window, answer if waiting else self.window.activateWindow)
            if isinstance(given, str):
                self.press_button(given, dialog, settle=False)
            else:
                dialog.findChild(QLineEdit, "fileNameEdit").setText(str(given))
                dialog.accept()

        QTimer.singleShot(5, self.window, answer)

    def save_as(self, path):
        self.will_answer(path)
        self.key("S", CTRL | SHIFT)
        self.activate()

    def activate(self):
        self.window.activateWindow()
        self.wait_for(self.window.isActiveWindow)

    def leave(self):
        if self.window is not None:
            self.window.close_now()
            self.window.deleteLater()
            self.window = None
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
