"""What a drop or a paste brings, and the tab that it belongs in."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from PySide6.QtCore import QMimeData, QUrl
from PySide6.QtGui import QImage

from app.shell.jobs import Job
from app.shell.registry import FOLDER, TABS
from engine.core.errors import StepglassError
from engine.core.messages import msg, tr
from engine.core.progress import Progress
from engine.core.sources import Source, as_source, typed_source
from engine.core.suffixes import PICTURES, TEXTS, VIDEOS

_LONGEST_PATH = 4096
_TEXT, _PROSE = ".txt", ".md"  # a table may be the first kind, but never the second
_BYTES_TO_JUDGE, _FILES_TO_JUDGE = 8192, 200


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


def text_in(mime: QMimeData, current: str) -> Source | None:
    """Several lines or a spreadsheet's cells; on a tab for texts, any text."""
    text = mime.text()
    is_wanted = text.strip() and tab_for(_PROSE, current) == current
    return typed_source(tr("Pasted"), text) if is_wanted or not text.strip().isprintable() else None


def kind_of(path: Path) -> str:
    return FOLDER if path.is_dir() else path.suffix.lower()


def tab_for(kind: str, current: str) -> str | None:
    """The tab on show if it can open this kind of file, else the first that can."""
    names = [entry.name for entry in TABS if kind in entry.opens]
    return current if current in names else next(iter(names), None)


def tab_for_source(source: Source, current: str) -> str | None:
    """Where two tabs could open it and neither is on show, what it holds decides."""
    kind = kind_of(source.path) if source.path else Path(source.name).suffix or _TEXT
    if kind in (_TEXT, FOLDER) and tab_for(kind, current) != current:
        with suppress(OSError, StepglassError):
            kind = _PROSE if _is_prose(source) else kind
    return tab_for(kind, current)


def _is_prose(source: Source) -> bool:
    if source.path is not None and source.path.is_dir():
        kinds = {each.suffix.lower() for each in islice(source.path.iterdir(), _FILES_TO_JUDGE)}
        return bool(kinds & TEXTS) and not kinds & (PICTURES | VIDEOS)
    with source.open() as stream:
        start = stream.read(_BYTES_TO_JUDGE).replace(b"\0", b"")
    lines = [line for line in start.splitlines() if line.strip()]
    if len(lines) < 2:
        return b"\t" not in start
    for mark in b"\t;|,":
        cells, alike = Counter(line.count(mark) for line in lines).most_common(1)[0]
        if cells and alike > 0.7 * len(lines):
            return False
    return len(start.translate(None, b"0123456789")) > 0.8 * len(start)


def sort_by_tab(
    paths: Sequence[Path], current: str
) -> tuple[dict[str, list[Path]], StepglassError | None]:
    """Each tab's files, and a complaint about the first file that no tab opens."""
    by_tab: dict[str | None, list[Path]] = {}
    for path in paths:
        by_tab.setdefault(tab_for_source(as_source(path), current), []).append(path)
    complaint = None
    if None in by_tab:
        path = by_tab[None][0]
        complaint = StepglassError(
            msg(
                "Stepglass does not open files like “{name}”. It opens tables, texts, pictures, "
                "videos, folders, cascades (.xml), tokenizers (.json), and its own workspaces "
                "and recipes.",
                name=path.name,
            )
            if path.exists()
            else msg("There is no file “{path}”. If it has moved, open it again.", path=path)
        )
    return {name: own for name, own in by_tab.items() if name is not None}, complaint
