"""Presenter mode: whether it is on. The rest loads when it is first needed."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from app.lectures.show import Show
    from app.shell.window import MainWindow


class Presenter:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self.show: Show | None = None

    @property
    def is_on(self) -> bool:
        return self.show is not None

    def toggle(self) -> None:
        (self.stop if self.is_on else self.start)()

    def start(self) -> None:
        from app.lectures.show import Show

        if self.show is None:
            self.show = Show(self._window)
            self.show.begin()

    def stop(self) -> None:
        show, self.show = self.show, None
        if show is not None:
            show.end()
