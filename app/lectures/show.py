"""One spell of presenting: the tabs on a stage at full screen, the keys, and the second screen."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QKeyEvent, QScreen
from PySide6.QtWidgets import QMenu, QWidget

from app.lectures.console import Console
from app.lectures.keys import tool_for
from app.lectures.pins import fill_pin_menu
from app.lectures.slide import Slide
from app.lectures.stage import Stage
from app.shell import preferences, theme
from app.widgets.icons import magnify_icons
from engine.core.messages import tr

if TYPE_CHECKING:
    from app.shell.window import MainWindow

_GROWTH_A_PRESS, _GROWTHS = 1.1, (0.6, 1.7)
_CLICKER_KEYS = {Qt.Key.Key_Right: 1, Qt.Key.Key_Down: 1, Qt.Key.Key_Left: -1, Qt.Key.Key_Up: -1}


def screens_for(window: QWidget) -> tuple[QScreen, QScreen | None]:
    """The audience's, and the lecturer's own if there are two: the one that the window is on."""
    others = [each for each in QGuiApplication.screens() if each is not window.screen()]
    return (others[0], window.screen()) if others else (window.screen(), None)


class Show(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self._lecturer = window, window.lecturer
        self._pin_menu = QMenu(window)
        self._pin_menu.aboutToShow.connect(partial(fill_pin_menu, window, self._pin_menu))
        self.slide = Slide(self.use, self._pin_menu)
        self.stage = Stage(self.slide)
        self.console: Console | None = None
        self._screens = screens_for(window)
        self._usual_place = window.normalGeometry(), window.windowState()
        self._shows_notes = False
        self._on_show: tuple[object, ...] = ()
        self._dressed: dict[str, bool] = {}  # each tab that is bare, and whether Why shows in it

    @property
    def theme_choice(self) -> str:
        usual = preferences.recall("theme", "system")
        wanted = preferences.recall("presenter contrast", "no" if usual == "dark" else "yes")
        return "contrast" if wanted == "yes" else usual

    def begin(self) -> None:
        window = self._window
        window.setUpdatesEnabled(False)
        self.slide.hold(window.tabs)
        window.set_stage(self.stage)
        self.apply_theme()
        self.slide.key_pressed.connect(self.take_key)
        self.slide.needs_changed.connect(self.stage.fit)
        self.stage.pointer_moved.connect(self.slide.show_tools)
        self._lecturer.moved.connect(self.follow)
        self._lecturer.ended.connect(self._say_end)
        window.status_changed.connect(self.follow)
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.screenRemoved.connect(self._screens_changed)
        application.screenAdded.connect(self._screens_changed)
        self._take_screens()
        if window.bench is None:
            self._lecturer.return_to_scene()
        self.follow()
        window.setUpdatesEnabled(True)

    def end(self) -> None:
        window = self._window
        self._lecturer.moved.disconnect(self.follow)
        window.status_changed.disconnect(self.follow)
        self._close_console()
        self.slide.pins.show_pins(None, ())
        for bench in window.benches().values():
            bench.panels.set_bare(False)
        window.follow_theme()
        self.stage.hide()
        magnify_icons(1)
        window.set_stage(None)
        window.showNormal()
        window.setGeometry(self._usual_place[0])
        window.setWindowState(self._usual_place[1])
        for each in (self.stage, self._pin_menu, self):
            each.deleteLater()

    def apply_theme(self) -> None:
        for each in (self._window, self.slide):
            theme.apply_theme(each, self.theme_choice)

    def follow(self) -> None:
        window, lecturer, slide = self._window, self._lecturer, self.slide
        bench, scene, look = window.bench, lecturer.scene, lecturer.look
        page = (window.tab_name, bench.page.name if bench else "")
        if bench is not None and self._dressed.get(window.tab_name) != look.why:
            self._dressed[window.tab_name] = look.why
            bench.panels.set_bare(True, look.why)
        slide.quiz_card = bench.page.player.quiz.card if bench else None
        slide.pins.show_pins(bench, look.pins.get(page, ()))
        is_on_scene = scene is not None and lecturer.is_on_scene
        slide.title.setText(scene.title if scene and is_on_scene else window.page_title)
        slide.notes.setText(scene.notes if scene and is_on_scene else "")
        slide.notes.setVisible(self._shows_notes and bool(slide.notes.text()))
        slide.progress.setVisible(scene is not None)
        slide.progress.setMaximum(len(lecturer.scenes))
        slide.progress.setValue(lecturer.place + 1)
        slide.where.setText(self._position())
        on_show = (page, lecturer.place, bench.page.player.step if bench else 0)
        if on_show != self._on_show:
            self.stage.erase()  # a drawing belongs to one picture
        if on_show[:2] != self._on_show[:2]:
            self.stage.give_focus()
            (bench.page if bench else slide).setFocus()
        self._on_show = on_show
        self._show_tools_in_use()
        if self.console is not None:
            self.console.show_place(self.stage.is_blank)

    def wakes(self) -> bool:
        """A blank screen comes back at the first press of the clicker, which does no more."""
        was_blank = self.stage.is_blank
        if was_blank:
            self.use("blank")
        return was_blank

    def take_key(self, event: QKeyEvent) -> None:
        bench = self._window.bench
        if event.modifiers() & (
            Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
        ):
            return
        if tool := tool_for(event.text()):
            self.use(tool)
        elif way := _CLICKER_KEYS.get(Qt.Key(event.key())):
            self._window.click(way)
        elif bench is not None and not self.wakes():
            bench.page.player.take_key(event)
            self.follow()

    def use(self, tool: str) -> None:
        stage, bench, look = self.stage, self._window.bench, self._lecturer.look
        match tool:
            case "pen" | "spotlight":
                stage.use(None if stage.tool == tool else tool)
            case "erase":
                stage.erase()
            case "blank":
                stage.blank(not stage.is_blank)
            case "why":
                look.why = not look.why
            case "charts" if bench is not None:
                bench.page.enlarge(not bench.page.is_enlarged)
            case "notes":
                self._shows_notes = not self._shows_notes
            case "contrast":
                is_on = self.theme_choice == "contrast"
                preferences.remember("presenter contrast", "no" if is_on else "yes")
                self.apply_theme()
            case "smaller" | "larger":
                growth = stage.growth * _GROWTH_A_PRESS ** (1 if tool == "larger" else -1)
                stage.growth = min(max(growth, _GROWTHS[0]), _GROWTHS[1])
                stage.fit()
            case "return":
                self._lecturer.return_to_scene()
            case "swap" if self._screens[1] is not None:
                self._screens = self._screens[1], self._screens[0]
                self._take_screens()
            case "leave" if stage.tool is not None or stage.is_blank:
                stage.blank(False)
                stage.use(None)
            case "leave":  # not while the slide is still handling the key
                QTimer.singleShot(0, self, self._window.presenter.stop)
        self.follow()

    def _position(self) -> str:
        lecturer = self._lecturer
        if lecturer.has_strayed:
            return tr("R returns to the scene")
        if lecturer.scene is None:
            return ""
        return tr("{scene} / {scenes}", scene=lecturer.place + 1, scenes=len(lecturer.scenes))

    def _say_end(self) -> None:
        QTimer.singleShot(0, self, partial(self.slide.where.setText, tr("End of the lesson")))

    def _show_tools_in_use(self) -> None:
        for buttons in (self.slide.buttons, *([self.console.buttons] if self.console else [])):
            for tool in ("pen", "spotlight"):
                buttons[tool].setCheckable(True)
                buttons[tool].setChecked(self.stage.tool == tool)
            buttons["swap"].setVisible(self.console is not None)
            buttons["return"].setVisible(self._lecturer.scene is not None)

    def _take_screens(self) -> None:
        audience, own = self._screens
        _fill(audience, self._window)
        self._close_console()
        if own is not None:
            self.console = Console(self._window, self.use)
            self.console.addActions(self._window.actions())
            self.console.key_pressed.connect(self.take_key)
            self.console.closed.connect(partial(self.use, "leave"))
            _fill(own, self.console)

    def _screens_changed(self) -> None:
        """A projector was plugged in or pulled out."""

        def settle() -> None:
            self._screens = screens_for(self.console or self._window)
            self._take_screens()
            self.follow()

        QTimer.singleShot(0, self, settle)

    def _close_console(self) -> None:
        if self.console is not None:
            self.console.hide()
            self.console.deleteLater()
            self.console = None


def _fill(screen: QScreen, window: QWidget) -> None:
    window.showNormal()
    window.setGeometry(screen.geometry())
    window.showFullScreen()
