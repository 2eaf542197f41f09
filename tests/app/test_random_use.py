"""Seeded random clicks, keys, settings and files, with jobs in flight: nothing may break."""

import faulthandler
import gc
import mmap
import os
import random
import sys
import time
from functools import partial
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

from app.lectures.catalogue import BUILT_IN
from app.widgets import quiz_switch
from app.widgets.basics import Chooser
from engine.tokens import train
from engine.tokens.files import save_tokenizer
from engine.vision.stock import stock_path
from tests.app.user import CTRL, LEFT, PLAIN, SHIFT
from tests.samples import PORTRAIT, ROOT, write_video

KEYS = [
    *((key, PLAIN) for key in ("Space", "Left", "Right", "Home", "End", "PageDown", "PageUp")),
    *((key, PLAIN) for key in ("Plus", "0", "2", "Delete", "Return")),
    *((key, CTRL) for key in ("Z", "Z", "Y", "PageDown", "PageUp", "PageDown", "A")),
    ("Left", SHIFT),
    ("Down", SHIFT | CTRL),
]
COMMANDS = [
    *((key, CTRL) for key in "MMMLRGSOE"),
    *(("PageDown", SHIFT), ("PageUp", SHIFT), ("F5", PLAIN), ("F1", PLAIN), ("C", CTRL | SHIFT)),
]
_ACTIONS_BETWEEN_RESTS, _SECONDS_THAT_MEAN_A_HANG = 2000, 120


def is_off_limits(widget):
    return "camera" in widget.accessibleName()


def detector_files(folder):
    Image.new("L", (9, 30)).save(folder / "tiny.png")
    Image.open(PORTRAIT).resize((120, 140)).save(folder / "small.png")
    (folder / "broken.png").write_bytes(b"\x89PNG")
    return [
        folder,
        *folder.glob("*.png"),
        write_video(folder / "a.mp4"),
        stock_path("smile"),
        PORTRAIT,
    ]


def tables_files(folder):
    texts = ["a,b\n", "n\n1\n", "PK\x03\x04", "a\tb\n1,234\t01/02/2020\n\t\n2,500\tx\n7,000\t\n"]
    texts.append("x,k\n" + "".join(f"{n * n % 23 or ''},{'ab?'[n % 3]}\n" for n in range(40)))
    for number, text in enumerate(texts):
        (folder / f"{number}.csv").write_text(text)
    return [*sorted(folder.glob("*.csv")), ROOT / "resources/samples/check-ups.csv"]


def tokens_files(folder):
    texts = ["", "a", " \n\t", "a" * 3000, "猫在看书。" * 40, "to be or not to be\n" * 9]
    for number, text in enumerate(texts):
        (folder / f"{number}.md").write_text(text, "utf-8")
    (folder / "broken.json").write_text("{}")
    save_tokenizer(train("to be or not to be", "wordpiece").tokenizer, folder / "small.json")
    return [folder, *folder.glob("*.json"), *sorted(folder.glob("*.md"))]


# The last file of each is sound.
FILES = {
    "detector": detector_files,
    "tables": tables_files,
    "tokens": tokens_files,
    "trees": tables_files,
    "neighbours": tables_files,
    "labs": tables_files,
}


class Monkey:
    """Uses the window at random. It turns down every dialog, and discards unsaved work."""

    def __init__(self, user, files, seed):
        self.user, self.window, self.files = user, user.window, files
        self.rng = random.Random(seed)
        self.actions = [self.click_or_drag] * 32 + [self.press] * 24 + [self.choose] * 4
        self.actions += [self.open_file] * 4 + [self.change_tab, self.command]
        self._doorman = QTimer(self.window, interval=20)
        self._doorman.timeout.connect(self.dismiss_dialog)
        self._doorman.start()

    def dismiss_dialog(self):
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, QMessageBox):
            dialog.button(QMessageBox.StandardButton.Discard).click()
        elif dialog is not None:
            dialog.reject()

    def click_or_drag(self):
        rng, window = self.rng, self.window
        point = QPoint(rng.randrange(window.width()), rng.randrange(60, window.height()))
        widget = window.childAt(point)
        if widget is not None and not is_off_limits(widget):
            point = widget.mapFrom(window, point)
            end = point + QPoint(rng.randint(-90, 90), rng.randint(-90, 90)) * rng.randint(0, 1)
            QTest.mousePress(widget, LEFT, PLAIN, point)
            QTest.mouseMove(widget, end)
            QTest.mouseRelease(widget, LEFT, PLAIN, end)

    def choose(self):
        boxes = [b for b in self.window.tabs.findChildren(Chooser) if b.isVisible() and b.count()]
        if boxes:
            box = self.rng.choice(boxes)
            box.setCurrentIndex(row := self.rng.randrange(box.count()))
            box.activated.emit(row)

    def press(self):
        if (focused := QApplication.focusWidget()) is not None and is_off_limits(focused):
            self.window.setFocus()
        self.user.key(*self.rng.choice(KEYS), settle=False)

    def open_file(self):
        own = self.files.get(self.window.tab_name) or self.files["tables"]
        self.window.open_paths([self.rng.choice(own)])

    def change_tab(self):
        self.window.show_tab(self.rng.choice(list(FILES)))

    def command(self):
        if self.window.presenter.is_on:
            self.user.key(self.rng.choice([*"WHPSRN", "F5", "F5", "F5"]), settle=False)
        elif self.rng.random() < 0.03:
            self.window.lecturer.open_built_in(self.rng.choice(list(BUILT_IN)))
        else:
            self.user.key(*self.rng.choice(COMMANDS), settle=False)

    def act(self):
        rng, user = self.rng, self.user
        rng.choice(self.actions)()
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        time.sleep(rng.choice([0, 0, 0.01]))
        if user.popup and rng.random() < 0.5:
            for _ in range(rng.randrange(4)):
                if user.popup:
                    QTest.keyClick(user.popup.focusWidget() or user.popup, rng.choice("5\t>x"))
            if user.popup:
                QTest.keyClick(user.popup.focusWidget() or user.popup, Qt.Key.Key_Return)
        if user.popup:
            user.popup.close()
        if not self.window.isActiveWindow():
            self.window.activateWindow()
            QApplication.processEvents()
        assert not user.mishaps, user.mishaps[0]

    def come_to_rest(self):
        """Gives the megabytes in use, and the widgets, once the work is cleared away."""
        self.window.presenter.stop()
        self.window.workspace.new()
        self.user.wait_for(lambda: self.window.lecturer.lecture is None)
        for tab in FILES:
            self.window.show_tab(tab)
            self.user.settle()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
        resident = int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE
        return resident // 2**20, len(QApplication.allWidgets())


def test_random_use(user, tmp_path, request):
    """STEPGLASS_ACTIONS=20000 asks for the long run, and STEPGLASS_SEED for another one."""
    actions, files = int(os.environ.get("STEPGLASS_ACTIONS", 600)), {}
    for tab, write in FILES.items():
        (tmp_path / tab).mkdir()
        files[tab] = write(tmp_path / tab)
        user.go_to(tab)
    monkey, sizes = Monkey(user, files, int(os.environ.get("STEPGLASS_SEED", 0))), []
    request.addfinalizer(faulthandler.cancel_dump_traceback_later)
    request.addfinalizer(partial(quiz_switch.turn, False))
    for done in range(1, actions + 1):
        faulthandler.dump_traceback_later(_SECONDS_THAT_MEAN_A_HANG, exit=True, file=sys.__stderr__)
        monkey.act()
        if done % _ACTIONS_BETWEEN_RESTS == 0:
            sizes.append(monkey.come_to_rest())
            print(f"{done} actions: {sizes[-1][0]} MB, {sizes[-1][1]} widgets", flush=True)
    user.window.presenter.stop()
    user.settle()
    for tab, own in files.items():
        user.window.show_tab(tab)
        user.drop(own[-1])
        assert user.caption
    # The first half loads libraries and builds pages.
    if len(sizes) > 3:
        halfway = max(size for size, _ in sizes[: len(sizes) // 2])
        assert sizes[-1][0] < 1.15 * halfway
