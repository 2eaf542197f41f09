"""Holds a tab's place, and loads its code in the background when it is first opened."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, TypeAlias

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QGridLayout, QStackedLayout, QWidget

from app.shell import theme
from app.shell.collector import exempt_what_exists
from app.shell.jobs import Job, Worker
from app.shell.loading import import_engine_code, import_with_pauses
from app.shell.registry import TabEntry
from app.widgets.banner import Banner
from app.widgets.basics import label
from engine.core.messages import tr

if TYPE_CHECKING:
    from app.shell.workbench import Workbench

AnyBench: TypeAlias = "Workbench[Any, Any]"

_DIRECT = Qt.FindChildOption.FindDirectChildrenOnly


class Tab(QWidget):
    """Any tab's content, under a banner for its errors and notices."""

    def __init__(self, content: QWidget) -> None:
        super().__init__()
        self.banner = Banner()
        self.stack = QStackedLayout()
        self.stack.addWidget(content)
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(0)
        self._grid.addLayout(self.stack, 1, 0, 2, 1)
        self._grid.setRowMinimumHeight(2, 3 * theme.WIDE)  # a floating notice clears the player
        self._grid.setRowStretch(1, 1)
        self.banner.floats.connect(self._place_banner)
        self._place_banner(False)

    def _place_banner(self, floating: bool) -> None:
        self._grid.removeWidget(self.banner)
        self.banner.setMinimumWidth(self.width() * 2 // 7 if floating else 0)
        if floating:
            # A tool window, such as the list of scenes, opens over the right side.
            others = self.window().findChildren(QWidget, options=_DIRECT)
            is_taken = any(e.isVisible() and e.windowType() == Qt.WindowType.Tool for e in others)
            side = Qt.AlignmentFlag.AlignHCenter if is_taken else Qt.AlignmentFlag.AlignRight
            self._grid.addWidget(self.banner, 1, 0, Qt.AlignmentFlag.AlignBottom | side)
        else:
            self._grid.addWidget(self.banner, 0, 0)


class TabHost(Tab):
    edited = Signal()
    turned = Signal()  # to another page
    handed_over = Signal(str, object)

    def __init__(self, entry: TabEntry) -> None:
        waiting = label(tr("Preparing {tab}…", tab=entry.title), "caption")
        waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        waiting.setMargin(theme.WIDE)
        super().__init__(waiting)
        self.entry = entry
        self.bench: AnyBench | None = None
        self._loader = Worker(self)
        self._building: Iterator[bool] | None = None
        self._builder = QTimer(self, singleShot=True, interval=5)
        self._builder.timeout.connect(self._build_next_part)
        self._waiting: list[Callable[[AnyBench], object]] = []

    def when_ready(self, action: Callable[[AnyBench], object]) -> None:
        if self.bench is not None:
            action(self.bench)
        else:
            self._waiting.append(action)
            self.load()

    def load(self) -> None:
        if self._building is None and self._loader.progress is None:
            job = Job(import_engine_code, self.entry.engine_module)
            self._loader.submit(
                job, self._build, lambda error: self.banner.show_error(error.message)
            )

    def stop(self) -> None:
        self._loader.stop()
        self._building = None
        if self.bench is not None:
            self.bench.stop()

    def _build(self, _: None) -> None:
        self._building = self._build_in_parts()
        self._builder.start()

    def _build_next_part(self) -> None:
        # The window may have been closed in a pause of the import.
        if self._building is not None and next(self._building, None) and self._building is not None:
            self._builder.start()

    def _build_in_parts(self) -> Iterator[bool]:
        """The window gets a turn between the parts, which together would stall it."""
        while (package := import_with_pauses(f"app.workbenches.{self.entry.name}")) is None:
            yield True
        exempt_what_exists()
        yield True
        from app.widgets.icons import load_icon_fonts

        load_icon_fonts()
        yield True
        bench: AnyBench = package.WORKBENCH(self, self.banner)
        self.stack.addWidget(bench)
        yield True
        bench.show_current_page()
        yield True
        self.stack.setCurrentWidget(bench)
        yield True
        # The first job starts only now: while it holds the GIL, building and painting crawl.
        self.bench = bench
        bench.edited.connect(self.edited)
        bench.panels.page_tabs.currentChanged.connect(self.turned)
        bench.handed_over.connect(self.handed_over)
        bench.restore()
        while self._waiting:
            self._waiting.pop(0)(bench)
        self.edited.emit()
