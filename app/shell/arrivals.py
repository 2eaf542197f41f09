"""What a drop or a paste brings, and the tab that it belongs in."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QMimeData, QUrl
from PySide6.QtGui import QImage

from app.shell.jobs import Job
from app.shell.registry import FOLDER, TABS
from engine.core.errors import StepglassError
from engine.core.messages import msg, tr
from engine.core.progress import Progress
from engine.core.sources import Source

_LONGEST_PATH = 4096


def paths_in(mime: QMimeData) -> list[Path]:
    """Files from a file manager, or a full path copied as text."""
    urls = mime.urls()
    text = mime.text().strip().strip('"')
    if not urls and len(text) < _LONGEST_PATH and text.isprintable():
        urls = [QUrl.fromLocalFile(text) if Path(text).is_absolute() else QUrl(text)]
    return [Path(url.toLocalFile()) for url in urls if url.isLocalFile()]


def picture_in(mime: QMimeData) -> Job[Source] | None:
    """A job that packs the picture as a file, since that takes too long for the GUI thread."""
    image = mime.imageData() if mime.hasImage() else None
    if not isinstance(image, QImage) or image.isNull():
        return None
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return Job(_pack_picture, bytes(image.constBits()), image.width(), image.height())


def _pack_picture(pixels: bytes, width: int, height: int, _: Progress) -> Source:
    from engine.images import png_of_rgba

    return Source(tr("Pasted picture") + ".png", png_of_rgba(pixels, width, height))


def text_in(mime: QMimeData) -> Source | None:
    """Several lines, or a spreadsheet's cells. The byte-order mark tells the encoding."""
    text = mime.text()
    if not any(mark in text.strip() for mark in "\n\r\t"):
        return None
    return Source(tr("Pasted"), text.encode("utf-8-sig", errors="replace"))


def kind_of(path: Path) -> str:
    return FOLDER if path.is_dir() else path.suffix.lower()


def tab_for(kind: str, current: str) -> str | None:
    """The tab on show if it can open this kind of file, else the first that can."""
    names = [entry.name for entry in TABS if kind in entry.opens]
    return current if current in names else next(iter(names), None)


def sort_by_tab(
    paths: Sequence[Path], current: str
) -> tuple[dict[str, list[Path]], StepglassError | None]:
    """Each tab's files, and a complaint about the first file that no tab opens."""
    by_tab: dict[str | None, list[Path]] = {}
    for path in paths:
        by_tab.setdefault(tab_for(kind_of(path), current), []).append(path)
    complaint = None
    if None in by_tab:
        path = by_tab[None][0]
        complaint = StepglassError(
            msg(
                "Stepglass does not open files like “{name}”. It opens tables, pictures, folders "
                "of pictures, videos, cascades (.xml), and its own workspaces and recipes.",
                name=path.name,
            )
            if path.exists()
            else msg("There is no file “{path}”. If it has moved, open it again.", path=path)
        )
    return {name: own for name, own in by_tab.items() if name is not None}, complaint
