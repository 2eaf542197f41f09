"""The dialogs that save the page on show: as one figure, or step by step."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QLayout, QWidget

from app.figures.dialog import Choice, ExportDialog, recalled_style
from app.figures.export import Product
from app.figures.products import Shoot
from app.figures.settings import Series, Style
from app.figures.views import title_of, views_of
from app.shell import theme
from app.shell.page import Page
from app.shell.tasks import Task
from app.widgets.basics import column
from engine.core.messages import Message, counted, msg, tr

if TYPE_CHECKING:
    from app.shell.window import MainWindow

_SIZES = {
    "1920 1080": msg("Slide, 16:9"),
    "1440 1080": msg("Slide, 4:3"),
    "960 1080": msg("Half a slide"),
    "1280 720": msg("Small slide, 16:9"),
    "3840 2160": msg("4K slide"),
    "": msg("Another size"),
}


class _PageDialog(ExportDialog):
    def __init__(
        self, window: "MainWindow", page: Page[Any, Any], title: Message, style: Style
    ) -> None:
        self._titles = {name: title_of(name, view) for name, view in views_of(page).items()}
        self._length, self._step = page.player.length, page.player.step
        self._stem = f"{window.tab_name}-{page.name}"
        super().__init__(window, title, style)
        self.format_choice = Choice(msg("Format"), self.formats)
        self.size_choice = Choice(msg("Size"), _SIZES)
        self.format_choice.chosen.connect(self._choose_format)
        self.size_choice.chosen.connect(self._choose_size)

    def style_fields(self) -> list[QWidget | QLayout]:
        switches = (self.field("look", name) for name in ("caption", "why"))
        sides = [self.field("look", name) for name in ("width", "height")]
        for each in sides:
            each.slider.hide()
        return [
            column(None, self.field("look", "view", self._titles), *switches, spacing=theme.TIGHT),
            self.format_choice,
            column(None, self.size_choice, *sides, spacing=theme.TIGHT),
            self.field("look", "type_size"),
            self.field("look", "theme"),
        ]

    def refresh(self) -> None:
        size = f"{self.look.width} {self.look.height}"
        self.size_choice.show_value(size if size in _SIZES else "")
        super().refresh()

    def _choose_format(self, suffix: str) -> None:
        self.suffix = suffix
        self.refresh()

    def _choose_size(self, size: str) -> None:
        if not size:
            self.fields["width"].box.setFocus()
        for name, side in zip(("width", "height"), size.split(), strict=False):
            self.change("look", name, int(side))


class FigureDialog(_PageDialog):
    name = "figure"
    formats: Mapping[str, Message] = {
        ".png": msg("PNG picture"),
        ".svg": msg("SVG drawing"),
        ".pdf": msg("PDF drawing"),
    }

    def __init__(self, window: "MainWindow", page: Page[Any, Any], view: str) -> None:
        style = recalled_style(self.name, Style(view=view))  # type: ignore[arg-type]
        super().__init__(window, page, msg("Save as a figure"), style)
        self.lay_out(self.style_fields())

    def stem(self) -> str:
        return f"{self._stem}-{self._step + 1}"

    def summary(self) -> str:
        if self.suffix == ".png":
            return tr("Any program for slides takes PNG.")
        return tr("It stays sharp at any size, and its text stays text.")

    def pose(self) -> Task:
        return self.studio.pose(self.look)

    def product(self, path: Path) -> Product[Any]:
        return Shoot(self.studio, self.look, [self._step]).product(path)


class StepsDialog(_PageDialog):
    name = "steps"
    formats: Mapping[str, Message] = {
        ".gif": msg("GIF animation"),
        ".webm": msg("WebM video"),
        ".pdf": msg("PDF, a page a step"),
    }

    def __init__(self, window: "MainWindow", page: Page[Any, Any], view: str) -> None:
        style = recalled_style(self.name, Style(view=view, width=1280, height=720))  # type: ignore[arg-type]
        super().__init__(window, page, msg("Save the steps"), style)
        self.series = Series()
        self._previews_first = False
        below = [self.field("series", name) for name in Series.model_fields]
        for name in ("first", "last"):
            self.fields[name].set_span(1, self._length)
            self.fields[name].box.setMaximum(self._length)
        self.fields["stride"].set_span(1, max(self._length // 4, 2))
        self.fields["last"].box.show_automatic(self._length)
        self.lay_out(self.style_fields(), below)

    def change(self, owner: str, name: str, value: object, _: object = None) -> None:
        if name in ("first", "last"):  # the preview shows the end that is being chosen
            self._previews_first = name == "first"
        super().change(owner, name, value)

    def stem(self) -> str:
        return self._stem

    def summary(self) -> str:
        self.fields["stride"].box.show_automatic(self.series.stride_for(self._length))
        self.fields["seconds"].setEnabled(self.suffix != ".pdf")
        count = len(self.series.steps(self._length))
        if self.suffix == ".pdf":
            return str(counted("{n:,} page.", "{n:,} pages.", count))
        seconds = round(count * self.series.seconds, 1)
        return str(
            counted("{n:,} frame, {time:g} s.", "{n:,} frames, {time:g} s.", count, time=seconds)
        )

    def pose(self) -> Task:
        steps = self.series.steps(self._length)
        yield from Shoot(self.studio, self.look, steps).pose()
        yield from self.studio.easel.go_to(steps[0 if self._previews_first else -1])

    def product(self, path: Path) -> Product[Any]:
        shoot = Shoot(self.studio, self.look, self.series.steps(self._length))
        return shoot.product(path, self.series.seconds)
