"""Seeded random clicks, keys, settings and files, with jobs in flight: nothing may break."""

import os
import random
import time

import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QPushButton, QWidget

from app.widgets.basics import Chooser
from engine.tokens import train
from engine.tokens.files import save_tokenizer
from engine.vision.stock import stock_path
from tests.app.user import CTRL, LEFT, PLAIN, SHIFT
from tests.samples import PORTRAIT, ROOT, write_video

KEYS = [
    *(
        (key, PLAIN)
        for key in (
            "Space",
            "Left",
            "Right",
            "Home",
            "End",
            "PageDown",
            "Plus",
            "0",
            "Delete",
            "Return",
        )
    ),
    *((key, CTRL) for key in ("Z", "Z", "Y", "PageDown", "PageUp", "PageDown", "1", "A")),
    ("Left", SHIFT),
    ("Down", SHIFT | CTRL),
]


def opens_a_dialog(widget):
    text = widget.accessibleName() + (widget.text() if isinstance(widget, QAbstractButton) else "")
    has_menu = isinstance(widget, QPushButton) and widget.menu() is not None
    return (
        isinstance(widget, QComboBox)
        or has_menu
        or any(word in text for word in ("Open", "Export", "camera", "recipe"))
    )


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


@pytest.mark.parametrize("seed", range(int(os.environ.get("STEPGLASS_RANDOM_RUNS", 1))))
@pytest.mark.parametrize("tab", FILES)
def test_random_use(user, tmp_path, tab, seed):
    user.go_to(tab)
    rng, window, files = random.Random(seed), user.window, FILES[tab](tmp_path)

    def anywhere():
        point = QPoint(rng.randrange(window.width()), rng.randrange(60, window.height()))
        widget = window.childAt(point)
        return widget, widget.mapFrom(window, point)

    def click_or_drag():
        widget, point = anywhere()
        if not opens_a_dialog(widget):
            end = point + QPoint(rng.randint(-90, 90), rng.randint(-90, 90)) * rng.randint(0, 1)
            QTest.mousePress(widget, LEFT, PLAIN, point)
            QTest.mouseMove(widget, end)
            QTest.mouseRelease(widget, LEFT, PLAIN, end)

    def choose():
        boxes = [box for box in window.findChildren(Chooser) if box.isVisible() and box.count()]
        if boxes and not (box := rng.choice(boxes)).itemText(
            row := rng.randrange(box.count())
        ).endswith("…"):
            box.setCurrentIndex(row)
            box.activated.emit(row)

    def press():
        if isinstance(focused := QApplication.focusWidget(), QWidget) and opens_a_dialog(focused):
            window.setFocus()
        user.key(*rng.choice(KEYS), settle=False)

    actions = (
        [click_or_drag] * 8 + [press] * 6 + [choose, lambda: window.open_paths([rng.choice(files)])]
    )
    for _ in range(250):
        rng.choice(actions)()
        QApplication.processEvents()
        time.sleep(rng.choice([0, 0, 0.01]))
        if user.popup and rng.random() < 0.5:
            for _ in range(rng.randrange(4)):
                QTest.keyClick(user.popup.focusWidget() or user.popup, rng.choice("5\t>x"))
            QTest.keyClick(user.popup.focusWidget() or user.popup, Qt.Key.Key_Return)
        if user.popup:
            user.popup.close()
            window.activateWindow()
        if window.tab_name != tab and rng.random() < 0.5:
            window.show_tab(tab)
        assert not user.mishaps, user.mishaps[0]
    window.show_tab(tab)
    user.drop(files[-1])
    assert user.caption
