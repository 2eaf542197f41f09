"""Bugs: each is logged and shown, and the app lives on."""

import logging
import platform
import sys
import traceback
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QObject, Signal, qVersion

from engine import __version__
from engine.core.folders import state_folder


def log_path() -> Path:
    return state_folder() / "stepglass.log"


class MishapReporter(QObject):
    happened = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._earlier_hook, sys.excepthook = sys.excepthook, self._report

    def stop(self) -> None:
        if sys.excepthook == self._report:  # a later window may have taken over
            sys.excepthook = self._earlier_hook

    def _report(
        self, kind: type[BaseException], error: BaseException | None, trace: TracebackType | None
    ) -> None:
        versions = f"Stepglass {__version__}, Python {platform.python_version()}, Qt {qVersion()}"
        lines = traceback.format_exception(kind, error, trace)
        details = f"{versions}, {platform.platform()}\n{''.join(lines)}"
        with suppress(OSError):  # a full disk must not hide the bug from the user as well
            _log(details)
        self.happened.emit(details)


def _log(details: str) -> None:
    log_path().parent.mkdir(parents=True, exist_ok=True)
    handler = RotatingFileHandler(log_path(), maxBytes=2**20, backupCount=1, encoding="utf-8")
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    handler.handle(logging.makeLogRecord({"msg": details}))
    handler.close()
