"""Where figures are posed. The window looks unchanged meanwhile, and is unchanged afterwards."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication, QLabel
from shiboken6 import isValid

from app.figures.easel import OUT_OF_SIGHT, Easel
from app.figures.settings import Style
from app.lectures.moments import pose
from app.lectures.scene import Scene
from app.shell import theme
from app.shell.tab_host import TabHost
from app.shell.tasks import Task
from engine.core.errors import StepglassError
from engine.core.messages import msg

if TYPE_CHECKING:
    from app.shell.window import MainWindow


class Studio:
    def __init__(self, window: "MainWindow") -> None:
        self.window = window
        self._easel: Easel | None = None
        self._hosts: dict[str, TabHost] = {}  # scenes get benches of their own
        self._focus = window.focusWidget() or QApplication.focusWidget()
        if window.bench is not None:
            window.bench.page.player.pause()
        self._curtain = QLabel(window, pixmap=window.grab(), scaledContents=True)
        self._curtain.setGeometry(window.rect())
        self._curtain.show()

    @property
    def easel(self) -> Easel:
        assert self._easel is not None
        return self._easel

    def pose(self, style: Style, scene: Scene | None = None) -> Task:
        """A scene at its pictured step, or else the page on show."""
        self._clear()
        bench = self.window.bench
        for each in {self.window, bench.window() if bench else self.window}:
            theme.apply_theme(each, style.theme)
        yield
        if scene is not None:
            yield from self._set_up(scene)
            bench = self._hosts[scene.tab].bench
        assert bench is not None
        self._easel = Easel(bench.page, style)
        yield from self._easel.arrange(None if scene is None else scene.zooms)

    def close(self) -> None:
        self.window.follow_theme()  # first, as some pages colour their maps when they are stepped
        self._clear()
        for host in self._hosts.values():
            host.stop()
            host.deleteLater()
        self._curtain.hide()
        self._curtain.deleteLater()
        if self._focus is not None and isValid(self._focus):
            self._focus.setFocus()

    def _clear(self) -> None:
        easel, self._easel = self._easel, None
        if easel is not None:
            easel.take_down()

    def _set_up(self, scene: Scene) -> Task:
        own = self.window.hosts[scene.tab]
        if scene.tab not in self._hosts:
            host = self._hosts[scene.tab] = TabHost(own.entry)
            host.setParent(self.window)
            host.setGeometry(self.window.rect().translated(OUT_OF_SIGHT))
            host.show()
            host.load()
        host = self._hosts[scene.tab]
        while (bench := host.bench) is None and host.banner.error is None:
            yield
        if bench is not None:
            bench.shelf.kept = list(own.bench.shelf.kept) if own.bench else []
            yield from pose(bench, scene, scene.pictured_step)
        if host.banner.error is not None:
            raise StepglassError(
                msg(
                    "The scene “{title}” cannot be shown. {fault}",
                    title=scene.title,
                    fault=host.banner.error,
                )
            )
