"""`stepglass --render OUT`: the window's exports, from a window that nobody sees."""

import argparse
import io
import signal
import sys
from pathlib import Path
from typing import Any

from PySide6.QtCore import QLoggingCategory, Qt

from app.figures.export import Exporter, Product
from app.figures.handout import handout
from app.figures.products import Shoot, check_destination
from app.figures.settings import Series, Style, check_step
from app.figures.studio import Studio
from app.figures.web_page import web_page
from app.lectures.scene import Scene
from app.shell.scratch_window import scratch_window, wait_until
from app.shell.window import MainWindow
from engine.cli.flags import read_flags
from engine.cli.terminal import shown_progress
from engine.core.errors import Cancelled, StepglassError
from engine.core.files import refuse_to_overwrite
from engine.core.messages import msg, tr
from engine.core.progress import Progress

_SUFFIXES = (".png", ".svg", ".pdf", ".gif", ".webm", ".html")
_INTERRUPTED = 130


def render(arguments: argparse.Namespace) -> int:
    QLoggingCategory.setFilterRules("default.warning=false")  # of what offscreen windows lack
    sys.stderr = sys.stderr or io.StringIO()  # pythonw on Windows has none
    with scratch_window() as window:
        window.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        window.resize(1440, 900)  # whatever the screen
        window.show()
        try:
            with shown_progress() as progress:
                signal.signal(signal.SIGINT, lambda *_: progress.cancel())
                Rendering(window, arguments, progress).run()
        except StepglassError as error:
            print(error, file=sys.stderr)
            return 1
        except Cancelled:
            return _INTERRUPTED
    print(tr("Saved “{name}”.", name=arguments.render))
    return 0


class Rendering:
    def __init__(
        self, window: MainWindow, arguments: argparse.Namespace, progress: Progress
    ) -> None:
        self._window, self._arguments, self._progress = window, arguments, progress
        self._path: Path = arguments.render
        self._style, self._series = read_flags(arguments, Style()), read_flags(arguments, Series())
        self._given = {name for name, value in vars(arguments).items() if value is not None}

    def run(self) -> None:
        check_destination(self._window, self._path, _SUFFIXES)
        refuse_to_overwrite(self._path, self._arguments.files)
        self._progress.begin(msg("Opening"))
        self._open()
        check_destination(self._window, self._path, _SUFFIXES)
        studio, exporter, faults = Studio(self._window), Exporter(self._window), list[Exception]()
        exporter.failed.connect(faults.append)

        def is_over() -> bool:
            own = exporter.worker.progress
            if own is not None:
                if own.activity != self._progress.activity:
                    self._progress.begin(own.activity)
                self._progress.fraction = own.fraction
            return own is None

        try:
            exporter.start(self._product(studio))
            wait_until(self._window, is_over, self._progress.check)
        finally:
            exporter.worker.stop(wait=True)
            studio.close()
        if faults:
            raise faults[0]

    def _open(self) -> None:
        window, arguments = self._window, self._arguments
        if arguments.lesson and arguments.files:
            raise StepglassError(msg("Give either a file or --lesson, not both."))
        if not (arguments.lesson or arguments.files or arguments.page):
            raise StepglassError(msg("Say what to render: a file, --lesson or --page."))
        tab, _, page = (arguments.page or "").partition("/")
        if arguments.page:
            _check_name(tab, list(window.hosts))
            window.show_tab(tab)  # a table then opens in this tab
            self._settle()
        if arguments.lesson:
            window.lecturer.open_built_in(arguments.lesson)
        window.open_paths(arguments.files)
        self._settle()
        if arguments.page:
            window.show_tab(tab)
            self._settle()
        if page and window.bench is not None:
            _check_name(page, window.bench.page_names())
            window.bench.turn_to(page)
            self._settle()

    def _product(self, studio: Studio) -> Product[Any]:
        lecture, suffix = self._window.lecturer.lecture, self._path.suffix.lower()
        scenes, number = self._window.lecturer.scenes, self._arguments.scene
        if not scenes and (suffix == ".html" or number is not None):
            raise StepglassError(msg("That needs a lesson: give a lesson’s file, or --lesson."))
        if lecture is not None and scenes and number is None and not self._arguments.page:
            if suffix not in (".pdf", ".html"):
                raise StepglassError(
                    msg("A whole lesson is saved as .pdf or .html. Choose one scene with --scene.")
                )
            self._refuse("step", *Series.model_fields, "view", "why", "caption", "width", "height")
            make = web_page if suffix == ".html" else handout
            return make(studio, lecture, self._style, self._path)
        if suffix == ".html":
            self._refuse("scene", "page")
        scene = None if number is None else self._turn_to_scene(number)
        if scene is not None and "why" not in self._given:
            self._style = self._style.changed(why=scene.why)
        shoot = Shoot(studio, self._style, self._steps(scene), scene)
        return shoot.product(self._path, self._series.seconds)

    def _turn_to_scene(self, number: int) -> Scene:
        scenes = self._window.lecturer.scenes
        self._refuse("page")
        if not 1 <= number <= len(scenes):
            raise StepglassError(
                msg("There is no scene {n}: the last is {last}.", n=number, last=len(scenes))
            )
        self._window.lecturer.show_scene(number - 1, from_its_end=True)
        self._settle()
        return scenes[number - 1]

    def _steps(self, scene: Scene | None) -> list[int]:
        bench, suffix = self._window.bench, self._path.suffix.lower()
        if bench is None or bench.page.result is None:
            raise StepglassError(msg("There is no finished picture on show to make a figure of."))
        player = bench.page.player
        if suffix in (".gif", ".webm") or (
            suffix == ".pdf" and self._given & {*Series.model_fields}
        ):
            self._refuse("step")
            series = self._series
            if scene is not None:
                own = {"first": scene.first + 1, "last": scene.last + 1, "stride": scene.stride}
                series = read_flags(self._arguments, Series(**own))
            return series.steps(player.length)
        self._refuse(*Series.model_fields)
        usual = player.step if scene is None else min(scene.pictured_step, player.length - 1)
        number = usual + 1 if self._arguments.step is None else self._arguments.step
        check_step(number, player.length)
        return [number - 1]

    def _refuse(self, *names: str) -> None:
        """A flag that would have no effect is a mistake."""
        if name := next((each for each in names if each in self._given), None):
            raise StepglassError(
                msg("{flag} does not apply to “{name}”.", flag=f"--{name}", name=self._path.name)
            )

    def _settle(self) -> None:
        wait_until(self._window, lambda: self._window.settled, self._progress.check)


def _check_name(name: str, names: list[str]) -> None:
    if name not in names:
        raise StepglassError(
            msg(
                "There is no tab or page “{name}”. Choose one of {names}.",
                name=name,
                names=", ".join(names),
            )
        )
