"""What can be saved of one page: a figure, or a series of steps."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QPointF, QRectF, QSizeF

from app.figures.bitmaps import as_pixels
from app.figures.export import Pieces, Product, in_turns
from app.figures.pdf import pdf_of
from app.figures.settings import Style
from app.figures.studio import Studio
from app.figures.svg import svg_of
from app.lectures.scene import Scene
from app.shell.tasks import Task
from engine.core.errors import StepglassError
from engine.core.files import refuse_to_overwrite, replacing
from engine.core.messages import msg
from engine.core.progress import Progress
from engine.core.sources import sources_in
from engine.images import Picture, write_image
from engine.images.animation import write_gif, write_webm

if TYPE_CHECKING:
    from app.shell.window import MainWindow

_CAPTIONS_MEASURED = 60


class Shoot:
    """Some steps of a scene, or of the page on show."""

    def __init__(
        self, studio: Studio, style: Style, steps: Sequence[int], scene: Scene | None = None
    ) -> None:
        self._studio, self._style, self._steps, self._scene = studio, style, steps, scene

    def product(self, path: Path, seconds: float = 1) -> Product[Any]:
        match path.suffix.lower():
            case ".png":
                return Product(self._pictures, partial(_write_png, path))
            case ".gif":
                return Product(self._pictures, partial(write_gif, path, seconds))
            case ".webm":
                return Product(self._pictures, partial(write_webm, path, seconds))
            case ".svg":
                return Product(self._svg, partial(write_bytes, path))
        return Product(self._pdf, partial(write_bytes, path))

    def pose(self) -> Task:
        yield from self._studio.pose(self._style, self._scene)
        if len(self._steps) > 1 and self._style.caption:
            every = len(self._steps) // _CAPTIONS_MEASURED + 1
            yield from self._studio.easel.make_room_for([*self._steps[::every], self._steps[-1]])

    def _begin(self, progress: Progress) -> Task:
        progress.begin(msg("Drawing the pictures"))
        yield from self.pose()

    def _go_to(self, place: int, progress: Progress) -> Task:
        progress.advance(place, len(self._steps))
        yield from self._studio.easel.go_to(self._steps[place])

    def _pictures(self, progress: Progress) -> Pieces[Picture]:
        yield from self._begin(progress)
        for place in range(len(self._steps)):
            yield from self._go_to(place, progress)
            yield as_pixels(self._studio.easel.picture())

    def _svg(self, progress: Progress) -> Pieces[bytes]:
        yield from self._begin(progress)
        yield from self._go_to(0, progress)
        easel, parts = self._studio.easel, list[str]()
        pieces = svg_of(easel.drawing(), easel.page.player.caption.text())
        yield from in_turns(map(parts.append, pieces))
        yield "".join(parts).encode()

    def _pdf(self, progress: Progress) -> Pieces[bytes]:
        yield from self._begin(progress)
        style, easel = self._style, self._studio.easel
        size = QSizeF((QSizeF(style.width, style.height) / style.pixels_a_point).toSize())
        with pdf_of(size, str(easel.page.title)) as pdf:
            for place in range(len(self._steps)):
                yield from self._go_to(place, progress)
                if place:
                    pdf.writer.newPage()
                yield from in_turns(pdf.draw(easel.drawing(), QRectF(QPointF(), size)))
                yield pdf.take_bytes()
        yield pdf.take_bytes()


def write_bytes(path: Path, pieces: Iterable[bytes], progress: Progress) -> None:
    with replacing(path) as stream:
        stream.writelines(pieces)
        progress.check()


def _write_png(path: Path, pictures: Iterable[Picture], _: Progress) -> None:
    (picture,) = pictures
    write_image(path, picture)


def check_destination(window: "MainWindow", path: Path, suffixes: Iterable[str]) -> None:
    if path.suffix.lower() not in suffixes:
        raise StepglassError(
            msg(
                "Nothing was saved: end the name “{name}” with one of {suffixes}.",
                name=path.name,
                suffixes=", ".join(suffixes),
            )
        )
    documents = [bench.document for bench in window.benches().values()]
    inputs = sources_in([*documents, *window.lecturer.scenes])
    refuse_to_overwrite(path, (each.path for each in inputs))
