"""Redraws the manual's pictures and the cards: `python -m docs.make_pictures [PART...]`.

The parts are the tabs' names, `start`, `lesson` and `animation`.
"""

import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from PySide6.QtCore import QRect
from PySide6.QtGui import QImage, QPainter, QPixmap

from benchmarks.window import Session
from engine.tables.planes import ready_set

ROOT = Path(__file__).resolve().parents[1]
PICTURES = ROOT / "docs/pictures"


def save_window(session: Session, name: str) -> None:
    picture = session.window.grab().toImage().convertToFormat(QImage.Format.Format_RGB888)
    picture.save(str(PICTURES / f"{name}.png"))


def screenshot(session: Session, page: str, step: int | None = None, theme: str = "light") -> None:
    window = session.window
    window.choose_theme(theme)
    window.bench.turn_to(page, step)
    session.run_until(session.settled)
    save_window(session, f"{window.tab_name}-{page}")


def save_card(session: Session, picture) -> None:
    picture.save(str(ROOT / f"resources/cards/{session.window.tab_name}.jpg"), quality=90)


def with_margins(picture: QPixmap) -> QPixmap:
    """The Start tab cuts a card to about 2:1, which must not take a drawing's sides."""
    sheet = QPixmap(picture.width(), max(picture.height(), picture.width() // 2))
    sheet.fill("white")
    with QPainter(sheet) as painter:
        painter.drawPixmap(0, (sheet.height() - picture.height()) // 2, picture)
    return sheet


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
    save_card(session, view.grab(view.to_screen().mapRect(view.picture_rect).toRect()))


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
    first, last = (grid.visualRect(grid.model().index(*at)) for at in ((0, 3), (8, 6)))
    save_card(session, grid.viewport().grab(first.united(last)))


def tokens(session: Session) -> None:
    bench = session.window.bench
    page = bench.page
    bench.select(token=page.learning.tokenizer.shown(page.learning.made_at(30)))
    screenshot(session, "learn", 30)
    bench.select(token=None)
    page.player.to_end()
    session.window.resize(1280, 900)
    session.run_until(session.settled)
    save_card(session, page.text.flow.grab(QRect(0, 0, 480, 180)))
    session.window.resize(1440, 860)
    bench.edit(page.title, method=bench.document.method.with_method("unigram"))
    screenshot(session, "apply", theme="dark")


def neighbours(session: Session) -> None:
    bench = session.window.bench
    screenshot(session, "predict")
    plane = bench.page.plane.scatter
    left, right, bottom, top = plane.extent
    corners = (
        plane.to_widget(left, top - 1.5).toPoint(),
        plane.to_widget(right, bottom + 1.5).toPoint(),
    )
    save_card(session, plane.grab(QRect(*corners).adjusted(2, 0, -2, 0)))
    bench.open_sample("sales.csv")
    screenshot(session, "validate", 3, "dark")


def labs(session: Session) -> None:
    bench, cards = session.window.bench, ROOT / "resources/cards"
    (cards / "labs").mkdir(exist_ok=True)
    screenshot(session, "forecast")
    session.window.resize(1280, 640)
    for kind in bench.page_types:
        bench.turn_to(kind.name)
        session.run_until(session.settled)
        picture = bench.page.cards[0].shower.grab()
        picture.save(str(cards / f"labs/{kind.name}.jpg"), quality=88)
        if kind.name == "variance":
            save_card(session, picture)


def trees(session: Session) -> None:
    bench = session.window.bench
    bench.select(row=5, node=2)
    screenshot(session, "prune", 3)
    bench.open_data(bench.page.title, points=ready_set("moons"), is_curve=False)
    screenshot(session, "grow", 9, "dark")
    bench.undo()
    session.window.choose_theme("light")
    session.window.resize(1280, 720)
    bench.select(row=None, node=None)
    bench.turn_to("prune")
    session.run_until(session.settled)
    bench.page.chosen_button.click()
    session.run_until(session.settled)
    save_card(session, with_margins(bench.page.tree.grab()))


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
