"""What the shared widgets do when words or ticks have little room."""

import numpy as np
import pytest
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from app.shell import theme
from app.shell.registry import TABS
from app.widgets.line_list import Item, LineList
from app.widgets.picture_card import picture_path
from app.widgets.plot import Dots, Line, Plot
from app.widgets.plot_card import PlotCard
from app.widgets.swatches import RING, SQUARE, Swatch
from engine.core.messages import msg
from engine.labs.catalogue import LABS

LONG = "Row 44: these do not go together, since the waist is small and the weight is large."


def shown(qtbot, widget, width, height):
    qtbot.addWidget(widget)
    widget.resize(width, height)
    widget.show()
    QApplication.processEvents()
    return widget


def test_a_long_line_wraps_until_there_is_room_for_it(qtbot):
    items = shown(qtbot, LineList(msg("List"), wraps=True), 260, 200)
    items.set_items([Item("Short"), Item(LONG)])
    assert items.item_rect(0).height() == items.item_height
    assert items.item_rect(1).height() > 2 * items.item_height
    items.resize(1200, 200)
    assert items.item_rect(1).height() == items.item_height


def test_a_long_list_that_wraps_is_still_lazy(qtbot):
    items, asked = shown(qtbot, LineList(msg("List"), wraps=True), 260, 200), []
    items.set_lazy_items(100_000, lambda place: asked.append(place) or Item(LONG))
    items.grab()
    assert items.item_rect(99_999).height() > items.item_height
    assert len(asked) < 20


def test_a_legend_looks_like_its_chart_and_takes_a_second_line(qtbot):
    card, points = shown(qtbot, PlotCard(msg("Chart")), 900, 200), np.eye(2)
    legend, line = card.legend, card.legend.height()
    legend.set_entries([(each, msg("cross-validated")) for each in ("muted", "text", "gap")])
    card.plot.draw([Line(points, "muted", dashed=True), Dots(points, "text", hollow=True)])
    swatches = [legend.swatch_of(colour) for colour, _ in legend.entries]
    assert swatches == [Swatch("line", is_open=True), RING, SQUARE]
    card.resize(320, 200)
    QApplication.processEvents()
    assert legend.height() == 2 * line


@pytest.mark.parametrize(("low", "high"), [(13, 22), (-0.31, 0.12), (0.1, 0.19), (2700, 6300)])
def test_an_axis_has_a_few_ticks_at_any_length(qtbot, low, high):
    plot = shown(qtbot, Plot(msg("Chart")), 200, 200)
    for pixels in (100, 300, 3000):
        ((_, ticks),) = plot._axes["bottom"].tickValues(low, high, pixels)
        assert 2 <= len(ticks) <= 12 and low <= min(ticks) and max(ticks) <= high


def test_a_long_axis_title_shrinks_before_it_is_cut(qtbot):
    plot = Plot(msg("Chart"), up="Share of the rows that were found")
    metrics = plot.fontMetrics()
    shown(qtbot, plot, 300, metrics.horizontalAdvance(plot.titles["left"]) + metrics.height())
    assert plot._axes["left"].labelText == plot.titles["left"]


@pytest.mark.parametrize("colours", [theme.LIGHT, theme.DARK])
def test_every_card_has_a_picture_on_the_ground_of_the_theme(monkeypatch, colours):
    monkeypatch.setattr(theme, "_current", colours)
    for name in [*(each.name for each in TABS), *(f"labs/{each.name}" for each in LABS)]:
        picture = QImage(path := picture_path(name))
        assert not picture.isNull(), name
        is_dark = picture.pixelColor(3, 3).lightnessF() < 0.5
        assert path.endswith(".jpg") or is_dark == (colours is theme.DARK), name
