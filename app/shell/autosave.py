"""Keeps unsaved work on disk, and finds what a crashed run left there."""

import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from app.shell.jobs import Job, Worker
from engine.core.files import remove_drafts
from engine.core.folders import state_folder
from engine.core.messages import Message
from engine.core.workspace import SUFFIX, State, save_workspace

DELAY_MS = 2000


def _folder() -> Path:
    return state_folder() / "autosave"


class Claim:
    """The right to one autosave. Its lock dies with the process, and that is how a crash shows."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = QLockFile(str(path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)

    def take(self) -> bool:
        with suppress(OSError):  # the first autosave then says what is wrong
            self.path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()


def sweep() -> None:
    """Removes the half-written copies of a crashed run, unless another run may be writing one."""
    claims = [Claim(path) for path in _folder().glob("*.lock")]
    if all(each.take() for each in claims):
        remove_drafts(_folder())
    for each in claims:
        each.release()


def claim_orphan() -> Claim | None:
    """The newest autosave that no running Stepglass holds."""
    for path in sorted(_folder().glob(f"*{SUFFIX}"), key=_modified_at, reverse=True):
        claim = Claim(path)
        if claim.take():
            return claim
    return None


def _modified_at(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:  # another copy has just finished with it
        return 0


class Autosave(QObject):
    failed = Signal(Message)

    def __init__(self, parent: QObject, state: Callable[[], State]) -> None:
        super().__init__(parent)
        self._state = state
        self._claim = Claim(_folder() / f"{secrets.token_hex(8)}{SUFFIX}")
        self._worker = Worker(self)
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._timer.timeout.connect(self._save)

    def soon(self) -> None:
        # Not restarted by each edit, or someone who never pauses would never be saved.
        if not self._timer.isActive():
            self._timer.start()

    def discard(self) -> None:
        self._timer.stop()
        self._worker.cancel()
        self._worker.afterwards(partial(self._claim.path.unlink, missing_ok=True))

    def adopt(self, claim: Claim) -> None:
        """Carry on in a recovered file, so that at no moment is the work without a copy."""
        self.discard()
        self._claim.release()
        self._claim = claim

    def stop(self) -> None:
        self.discard()
        self._worker.stop(wait=True)
        self._claim.release()

    def _save(self) -> None:
        if self._worker.progress is not None:
            self.soon()
            return
        self._claim.take()
        job = Job(save_workspace, self._claim.path, self._state())
        began = time.monotonic()
        self._worker.submit(
            job, lambda _: self._pace(began), lambda error: self.failed.emit(error.message)
        )

    def _pace(self, began: float) -> None:
        """Large inputs are saved less often, so that saving takes a tenth of the time at most."""
        self._timer.setInterval(max(DELAY_MS, round(10_000 * (time.monotonic() - began))))
