"""The settings that stay in view while presenting."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu, QWidget

from app.shell import theme
from app.shell.tab_host import AnyBench
from app.widgets.basics import row, without_mnemonics
from app.widgets.form import Form
from app.widgets.method_form import MethodForm
from engine.core.messages import Message, msg, tr

if TYPE_CHECKING:
    from app.shell.window import MainWindow

MOST_PINS = 4
_LETTERS_A_PIN = 32


@dataclass(frozen=True)
class Pinnable:
    label: Message
    field: QWidget
    form: Form | MethodForm


def pinnable(bench: AnyBench) -> dict[str, Pinnable]:
    """The settings of the page on show, by name."""
    side, found = bench.panels.sidebar, {}
    for methods in side.findChildren(MethodForm):
        if methods.isVisibleTo(side):
            found["method"] = Pinnable(msg("Method"), methods.method_field, methods)
    for form in side.findChildren(Form):
        if form.isVisibleTo(side):
            for name, label in form.labels.items():
                found.setdefault(name, Pinnable(label, form.fields[name], form))
    return found


def fill_pin_menu(window: "MainWindow", menu: QMenu) -> None:
    menu.clear()
    bench = window.bench
    offered = {} if bench is None else pinnable(bench)
    page = (window.tab_name, "" if bench is None else bench.page.name)
    pins = tuple(name for name in window.lecturer.look.pins.get(page, ()) if name in offered)
    for name, setting in offered.items():
        others = tuple(each for each in pins if each != name)
        toggled = others if name in pins else (*pins, name)
        action = menu.addAction(without_mnemonics(setting.label))
        action.triggered.connect(partial(_pin, window, page, toggled))
        action.setCheckable(True)
        action.setChecked(name in pins)
        action.setEnabled(len(toggled) <= MOST_PINS)
    if not offered:
        menu.addAction(tr("This page has no settings")).setEnabled(False)


def _pin(window: "MainWindow", page: tuple[str, str], pins: tuple[str, ...], *_: bool) -> None:
    lecturer = window.lecturer
    lecturer.look.pins[page] = pins
    if not lecturer.has_strayed:
        lecturer.edit_scene(msg("Pin settings"), pins=pins)
    lecturer.moved.emit()


class PinStrip(QWidget):
    """It borrows the side panel's own fields, so they have the same ranges and do the same."""

    def __init__(self) -> None:
        super().__init__(visible=False)
        self.borrowed: list[Pinnable] = []
        self._row = row(self, ..., spacing=theme.WIDE)
        self._row.setContentsMargins(theme.LARGE, theme.TIGHT, theme.LARGE, 0)

    def show_pins(self, bench: "AnyBench | None", names: Collection[str]) -> None:
        offered = pinnable(bench) if bench is not None and names else {}
        wanted = [offered[name] for name in names if name in offered][:MOST_PINS]
        if wanted == self.borrowed:
            return
        for each in self.borrowed:
            self._row.removeWidget(each.field)
            each.field.setMaximumWidth(_UNLIMITED)
            each.form.gather()
        self.borrowed = wanted
        for place, each in enumerate(wanted):
            each.field.setMaximumWidth(_LETTERS_A_PIN * self.fontMetrics().horizontalAdvance("0"))
            self._row.insertWidget(place, each.field, 100)
        self.setVisible(bool(wanted))


_UNLIMITED = 2**24 - 1  # Qt's own largest size
