"""Settings of the whole process."""

import ctypes
import os
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from app.shell import preferences
from app.shell.collector import collect_on_gui_thread
from app.shell.language import apply_language
from app.shell.paths import resource_path
from engine import APPLICATION_ID, __version__

_SMALLEST_POINT_SIZE = 10


class Application(QApplication):
    asked_to_open = Signal(list)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):  # how macOS hands over a double-clicked file
            self.asked_to_open.emit([Path(event.file())])
            return True
        return super().event(event)


def create_application() -> Application:
    if sys.platform == "win32":  # or the taskbar would take the window for Python's
        ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID(APPLICATION_ID)
    application = Application(["stepglass"])
    application.setDesktopFileName("stepglass")
    prepare(application)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C in a terminal; the autosave stays
    return application


def prepare(application: QApplication) -> None:
    os.environ["QT_API"] = "pyside6"
    os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"
    # Drawing takes the GIL back after many Qt calls, and waits this long each time a job holds it.
    sys.setswitchinterval(0.0002)
    application.setApplicationName("Stepglass")
    application.setApplicationVersion(__version__)
    application.setWindowIcon(QIcon(resource_path("icons", "stepglass.svg")))
    application.setStyle("Fusion")
    apply_language(preferences.recall("language", "system"))
    font = application.font()
    font.setPointSizeF(max(font.pointSizeF(), _SMALLEST_POINT_SIZE))
    application.setFont(font)
    collect_on_gui_thread(application)
