"""Redraws the manual's pictures and the cards: `python -m docs.make_pictures [PART...]`.

The parts are the tabs' names, `start`, `lesson` and `animation`.
"""

import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
from PIL import Image, ImageQt
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QImage, QPainter, QPixmap
from PySide6.QtWidgets import QApplication, QWidget

from app.shell.theme import MEDIUM, SMALL, TIGHT, colours
from app.widgets.chips import ChipPainter, scaled_font
from app.widgets.plot import Plot
from app.widgets.stamps import Stamper
from app.workbenches.tokens.chip_styles import style_of
from benchmarks.window import Session
from engine.core.layers import Dots, Extent, Layer, Tags, extent_of
from engine.core.messages import msg
from engine.labs.panels import Chart
from engine.tables.planes import ready_set

ROOT = Path(__file__).resolve().parents[1]
PICTURES, CARDS = ROOT / "docs/pictures", ROOT / "resources/cards"


def save_window(session: Session, name: str) -> None:
    picture = session.window.grab().toImage().convertToFormat(QImage.Format.Format_RGB888)
    picture.save(str(PICTURES / f"{name}.png"))


def screenshot(session: Session, page: str, step: int | None = None, theme: str = "light") -> None:
    window = session.window
    window.choose_theme(theme)
    window.bench.turn_to(page, step)
    session.run_until(session.settled)
    save_window(session, f"{window.tab_name}-{page}")


def save_card(session: Session, name: str, draw: Callable[[], QPixmap]) -> None:
    """One on each ground. A card has no words, so that it suits every language."""
    for ground in ("dark", "light"):
        session.window.choose_theme(ground)
        session.run_until(session.settled)
        picture = ImageQt.fromqpixmap(draw()).convert("RGB")
        # Few colours keep the file small; this method keeps the ground's own.
        picture = picture.quantize(96, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
        picture.save(CARDS / f"{name}-{ground}.png", optimize=True)


def sharp(widget: QWidget, part: QRect | None = None, ratio: float = 2) -> QPixmap:
    part = part or widget.rect()
    picture = QPixmap(part.size() * ratio)
    picture.setDevicePixelRatio(ratio)
    picture.fill(colours().panel)
    widget.render(picture, QPoint(), part, QWidget.RenderFlag.DrawChildren)
    return picture


def without_words(layers: Sequence[Layer], extent: Extent, width: int, height: int) -> QPixmap:
    plot = Plot(msg("Chart"))
    plot.set_axes(False, False, (False, False))
    plot.resize(width, height)
    plot.show()
    plot.set_extent(extent)
    plot.draw(
        [
            Dots(each.points, each.plate, 18) if isinstance(each, Tags) else each
            for each in layers
            if not isinstance(each, Tags) or each.plate
        ]
    )
    QApplication.processEvents()
    return sharp(plot, plot.rect().adjusted(2, SMALL, -MEDIUM, -2), 1.5)


def detector(session: Session) -> None:
    screenshot(session, "stages", 15)
    screenshot(session, "features", theme="dark")
    screenshot(session, "train", 11)
    screenshot(session, "evaluate", theme="dark")
    session.window.bench.turn_to("stages")
    session.window.resize(1920, 1080)
    page = session.window.bench.page
    page.arrangement.charts.hide()
    page.player.to_end()
    session.run_until(session.settled)
    view = page.view
    photo = view.grab(view.to_screen().mapRect(view.picture_rect).toRect())
    photo = photo.scaledToWidth(720, Qt.TransformationMode.SmoothTransformation)
    photo.save(str(CARDS / "detector.jpg"), quality=85)


def tables(session: Session) -> None:
    bench = session.window.bench
    page = bench.page
    bench.edit(page.title, outliers=bench.document.outliers.with_method("isolation_forest"))
    bench.select(row=6)
    screenshot(session, "outliers", 3, "dark")
    bench.undo()
    bench.turn_to("table")
    bench.select(row=None)
    session.run_until(session.settled)
    bench.fill_with(bench.document.fill)
    bench.select(row=11, column="Pressure")
    session.run_until(session.settled)
    bench.banner.dismiss()
    screenshot(session, "table")
    bench.select(row=None)
    session.window.resize(1280, 900)
    session.run_until(session.settled)
    grid = page.grid
    grid.scrollToTop()

    def numbers() -> QPixmap:
        first, last = (grid.visualRect(grid.model().index(*at)) for at in ((1, 2), (7, 5)))
        return sharp(grid.viewport(), first.united(last))

    save_card(session, "tables", numbers)


def chips() -> QPixmap:
    """Tokens cannot do without words, so the card has a line in each of several languages."""
    lines = (
        "The | cat | s | are | read | ing | book | s",
        "Кош | ки | чита | ют | книг | и",
        "Die | Katze | n | les | en | Büch | er",
        "Les | chat | s | lis | ent | des | livre | s",
    )
    maker = ChipPainter(scaled_font(QApplication.font(), 3))
    picture = QPixmap(720, 360)
    picture.fill(colours().panel)
    with QPainter(picture) as painter:
        for number, line in enumerate(lines):
            tokens = line.split(" | ")
            left = (picture.width() - sum(maker.width(each) + TIGHT for each in tokens)) // 2
            for each in tokens:
                Stamper(painter).put(maker.stamp(each, style_of(each)), left, 34 + 80 * number)
                left += maker.width(each) + TIGHT
    return picture


def tokens(session: Session) -> None:
    bench = session.window.bench
    page = bench.page
    bench.select(token=page.learning.tokenizer.shown(page.learning.made_at(30)))
    screenshot(session, "learn", 30)
    bench.select(token=None)
    save_card(session, "tokens", chips)
    bench.edit(page.title, method=bench.document.method.with_method("unigram"))
    screenshot(session, "apply", theme="dark")


def neighbours(session: Session) -> None:
    bench = session.window.bench
    screenshot(session, "predict")
    plane = bench.page.plane.scatter
    left, right, bottom, top = plane.extent
    extent = left, right, bottom + 1, top - 1
    save_card(session, "neighbours", lambda: without_words(plane.layers, extent, 440, 230))
    bench.open_sample("sales.csv")
    screenshot(session, "validate", 3, "dark")


def labs(session: Session) -> None:
    bench = session.window.bench
    screenshot(session, "forecast")
    for kind in bench.page_types:
        bench.turn_to(kind.name)
        session.run_until(session.settled)
        lesson = bench.page.result
        if kind.name == "svd":  # the left half of its picture is the photo at that rank
            pairs = (lesson.view(rank - 1, None).main.pixels for rank in (3, 8, len(lesson)))
            strip = Image.fromarray(np.hstack([np.hsplit(each, 2)[0] for each in pairs]))
            strip.resize((720, 240)).save(CARDS / "labs/svd.jpg", quality=85)
            continue
        chart = lesson.view(len(lesson) - (2 if kind.name == "rules" else 1), None).main
        if not isinstance(chart, Chart):  # a list, a table or a photo is shown as it is
            save_card(session, f"labs/{kind.name}", bench.page.cards[0].shower.grab)
            continue
        extent = chart.extent
        if kind.name in ("few", "embed"):  # they leave room for words
            extent = extent_of(np.vstack([e.points for e in chart.layers if isinstance(e, Dots)]))
        drawing = partial(without_words, chart.layers, extent)
        save_card(session, f"labs/{kind.name}", partial(drawing, 540, 160))
        if kind.name == "variance":
            save_card(session, "labs", partial(drawing, 440, 220))


def trees(session: Session) -> None:
    bench = session.window.bench
    bench.select(row=5, node=2)
    screenshot(session, "prune", 3)
    bench.open_data(bench.page.title, points=ready_set("moons"), is_curve=False)
    screenshot(session, "grow", 9, "dark")
    bench.undo()
    session.window.choose_theme("light")
    bench.select(row=None, node=None)
    session.run_until(session.settled)
    bench.page.player.to_end()
    tree = bench.page.tree
    tree.setFixedSize(400, 200)
    drawing = "app.workbenches.trees.tree_drawing"
    with patch(f"{drawing}._MOST_BOXES", 0), patch(f"{drawing}.Drawing.yes_and_no"):  # only discs
        save_card(session, "trees", lambda: sharp(tree, ratio=1.6))


def start(session: Session) -> None:
    session.window.resize(1280, 720)
    session.run_until(session.window.updatesEnabled)
    save_window(session, "install-start")


def lesson(session: Session) -> None:
    window, lecturer = session.window, session.window.lecturer

    def settled() -> bool:
        return bool(lecturer.scenes) and lecturer.settled and session.settled()

    lecturer.open_built_in("pruning")
    session.run_until(settled)
    window.presenter.start()
    lecturer.show_scene(4)
    session.run_until(settled)
    save_window(session, "lesson")
    window.presenter.stop()


def animation(_: Session) -> None:
    """By the very command that the README shows."""
    lines = (ROOT / "README.md").read_text("utf-8").splitlines()
    _, *words = shlex.split(next(each for each in lines if each.startswith("stepglass --render")))
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    subprocess.run([sys.executable, "-m", "app", *words], cwd=PICTURES, env=environment, check=True)


PARTS = {
    each.__name__: each
    for each in (detector, tables, tokens, trees, neighbours, labs, start, lesson, animation)
}


def draw(name: str) -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(STEPGLASS_HOME=home, LANGUAGE="en")
        session = Session(1440, 860)
        session.window.choose_theme("light")
        if name in session.window.hosts:
            session.window.show_tab(name)
            session.run_until(session.settled)
        PARTS[name](session)


if __name__ == "__main__":
    if len(sys.argv) == 2:
        draw(sys.argv[1])
    else:  # a window each: a lesson would ask about the edits, and Start reads its cards once
        for part in sys.argv[1:] or PARTS:
            subprocess.run([sys.executable, "-m", "docs.make_pictures", part], check=True)
