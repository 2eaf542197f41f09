"""The promises that every page of every workbench keeps."""

import gc
import sys
import threading
import time
import weakref
from importlib import import_module
from inspect import isclass, isfunction

import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QScrollArea, QWidget

from app.shell.jobs import Job
from app.shell.registry import TABS
from app.widgets.basics import ElidedLabel
from app.widgets.number_field import NumberField
from app.widgets.painted_list import PaintedList
from tests.app.user import CTRL, SHIFT, pixels

PAGES = [
    (tab.name, page.name)
    for tab in TABS
    for page in import_module(f"app.workbenches.{tab.name}").WORKBENCH.page_types
]


@pytest.fixture(params=PAGES, ids="-".join)
def place(request):
    return request.param


@pytest.fixture
def visitor(user, place):
    user.go_to(*place)
    return user


class Look:
    """Equal but for rounding: a layer copied from a cache blends a shade differently."""

    def __init__(self, widget):
        self.pixels = pixels(widget)

    def __eq__(self, other):
        return abs(self.pixels - other.pixels).max() <= 4


def looks(user):
    """All that a step shows. Lists go to their start, as they remember being scrolled."""
    page = user.page
    for items in page.findChildren(PaintedList):
        items.scrollToTop()
    return user.caption, page.why.formula.text(), list(page.why.code.lit), Look(page)


def change_a_setting(user):
    """Drags a slider that the page's result depends on, and comes back to the page."""
    tab, here = user.window.tab_name, user.page.name
    form = user.bench.forms.get(user.page.settings_field)
    if tab == "tables" and (form is None or first_slider(form) is None):
        user.go_to(tab, "table")
        user.press_button("4 rows set aside")
        slider = user.page.strip.form.fields["last_row"].slider
        user.drag(slider, QPoint(slider.width() - 10, 9), QPoint(slider.width() // 2, 9))
        user.close_popup()
    else:
        with_form = {"detector": "stages", "trees": "grow"}.get(tab, here)
        user.go_to(tab, here if form and first_slider(form) else with_form)
        slider = first_slider(user.bench.forms[user.page.settings_field])
        user.drag(slider, QPoint(10, 9), QPoint(slider.width() // 5, 9))
    user.go_to(tab, here)


def first_slider(form):
    fields = (each for each in form.fields.values() if isinstance(each, NumberField))
    return next((each.slider for each in fields if each.isVisible()), None)


def it_opens_on_a_computed_sample(visitor):
    assert visitor.page.player.length > 1
    assert any(letter.isdigit() for letter in visitor.caption)
    assert visitor.page.why.code.lit
    assert visitor.page.why.formula.text()
    assert visitor.banner == ""
    assert not visitor.window.workspace.modified


def seeking_equals_replaying(visitor):
    player, replayed = visitor.page.player, []
    visitor.key("Home")
    for step in range(min(player.length, 12)):
        assert player.step == step
        replayed.append(looks(visitor))
        visitor.key("Right" if step % 2 else "PageDown")
    assert len({caption for caption, *_ in replayed}) == len(replayed)
    for step in (len(replayed) - 1, 0, 3, 1):
        visitor.key("End")
        player.slider.setValue(step)
        visitor.settle()
        assert looks(visitor) == replayed[step]
    visitor.key("PageUp")
    assert looks(visitor) == replayed[0]


def space_plays_and_pauses(visitor):
    player = visitor.page.player
    visitor.choose(player.speed, "4×")
    visitor.key("End")
    visitor.key("Space")
    visitor.wait_for(lambda: 1 <= player.step < player.length - 1)
    visitor.key("Space")
    assert not player.playing


def cancel_stops_the_job_and_keeps_the_last_result(visitor, monkeypatch):
    before, stopped = visitor.caption, threading.Event()

    def endless(progress):
        progress.begin("Doing something with a long name " * 5)
        try:
            while True:
                progress.advance(1, 10)
                time.sleep(0.002)
        finally:
            stopped.set()

    with monkeypatch.context() as patch:
        patch.setattr("app.widgets.busy._PATIENCE_MS", 20)
        patch.setattr("engine.core.progress._SECONDS_TO_JUDGE_PACE", 0.01)
        patch.setattr(type(visitor.page), "job", lambda _: Job(endless))
        visitor.bench.refresh()
        busy = visitor.bench.busy
        visitor.wait_for(lambda: busy.isVisible() and "left" in busy.text.text())
        assert visitor.window.width() == 1280
        visitor.press_button("Cancel")
    assert stopped.wait(10)
    assert "Cancelled" in visitor.banner
    assert visitor.caption == before
    visitor.press_button("Run again")
    assert visitor.banner == ""


def one_undo_takes_back_a_whole_drag(visitor):
    before, shown = visitor.bench.document, visitor.page.shown_job
    change_a_setting(visitor)
    after = visitor.bench.document
    assert after != before
    assert visitor.page.shown_job != shown
    visitor.key("Z", CTRL)
    assert (visitor.bench.document, visitor.page.shown_job) == (before, shown)
    assert not visitor.window.menus.undo.isEnabled()
    visitor.key("Z", CTRL | SHIFT)
    assert visitor.bench.document == after


def references_to_methods():
    """PySide has freed an overridden slot that was still in use, and the next window crashed."""
    modules = [each for name, each in sys.modules.items() if name.startswith("app.")]
    kinds = {each for module in modules for each in vars(module).values() if isclass(each)}
    own = (each for each in kinds if each.__module__.startswith("app."))
    methods = {each for kind in own for each in vars(kind).values() if isfunction(each)}
    return {(each.__module__, each.__qualname__): sys.getrefcount(each) for each in methods}


def every_control_is_named_and_within_reach_of_the_tab_key(visitor):
    reached = set()
    for _ in range(80):
        visitor.key("Tab", settle=False)
        reached.add(QApplication.focusWidget())
    for widget in visitor.window.findChildren(QWidget):
        if (
            widget.isVisible()
            and widget.isEnabled()
            and widget.focusPolicy() & Qt.FocusPolicy.TabFocus
        ):
            named = widget.focusProxy() or widget
            assert named in reached, widget
            assert named.accessibleName() or (
                isinstance(named, QAbstractButton) and named.text()
            ), widget


def nothing_is_clipped(visitor, size):
    visitor.window.resize(*size)
    visitor.settle()
    assert visitor.window.size().toTuple() == size
    for area in visitor.window.findChildren(QScrollArea):
        assert not area.isVisible() or area.widget().width() <= area.viewport().width()
    for step in {0, 1, 2, visitor.page.player.length - 2, visitor.page.player.length - 1}:
        visitor.page.player.seek(step)
        visitor.settle()
        for label in visitor.window.findChildren(QLabel):
            if label.isVisible() and label.text() and not isinstance(label, ElidedLabel):
                wrap = Qt.TextFlag.TextWordWrap if label.wordWrap() else 0
                needed = label.fontMetrics().boundingRect(
                    QRect(0, 0, label.width(), 0), wrap, label.text()
                )
                assert needed.width() <= label.width() and needed.height() <= label.height(), (
                    label.text()
                )
                assert label.textFormat() == Qt.TextFormat.PlainText


# A window takes a second or two to open, so each test checks several promises in one.


def test_stepping_and_layout(visitor, monkeypatch):
    it_opens_on_a_computed_sample(visitor)
    seeking_equals_replaying(visitor)
    space_plays_and_pauses(visitor)
    cancel_stops_the_job_and_keeps_the_last_result(visitor, monkeypatch)
    every_control_is_named_and_within_reach_of_the_tab_key(visitor)
    for size in ((1280, 720), (1920, 1080)):
        nothing_is_clipped(visitor, size)


def test_undo_a_second_run_and_a_workspace_and_that_nothing_outlives_them(launch, place, tmp_path):
    def own_threads():
        return [each for each in threading.enumerate() if each.name.startswith("worker")]

    def state(user):
        return user.bench.document, user.page.name, user.caption, user.page.why.formula.text()

    widgets, fewest = len(QApplication.allWidgets()), min(references_to_methods().values())
    first = launch()
    first.go_to(*place)
    opening = looks(first)
    one_undo_takes_back_a_whole_drag(first)
    first.page.setFocus()
    first.key("Home")
    first.key("Right")
    expected, result = state(first), weakref.ref(first.page.result)
    first.save_as(tmp_path / "работа.stepglass")
    assert not first.window.workspace.modified
    first.leave()

    again = launch()
    again.go_to(*place)
    assert looks(again) == opening
    again.drop(tmp_path / "работа.stepglass")
    assert state(again) == expected
    assert not again.window.workspace.modified
    again.leave()

    again.wait_for(lambda: not own_threads(), seconds=10)
    gc.unfreeze()
    gc.collect()
    assert len(QApplication.allWidgets()) <= widgets
    assert result() is None
    assert [name for name, count in references_to_methods().items() if count < fewest] == []
