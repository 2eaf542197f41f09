"""A lesson as one HTML file that needs no network."""

import base64
import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from functools import partial
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template

from app.figures.bitmaps import as_pixels
from app.figures.export import Pieces, Product
from app.figures.handout import style_for
from app.figures.products import write_bytes
from app.figures.settings import Style, round_stride
from app.figures.studio import Studio
from app.lectures.scene import Lecture, Scene
from app.shell import theme
from engine.core.language import language
from engine.core.messages import msg, tr
from engine.core.progress import Progress
from engine.images import Picture
from engine.images.animation import encode_webp

MOST_STEPS_A_SCENE = 100


@dataclass(frozen=True)
class _Frame:
    scene: int
    caption: str
    counter: str
    picture: Picture


def web_page(studio: Studio, lecture: Lecture, style: Style, path: Path) -> Product[str | _Frame]:
    return Product(partial(_pieces, studio, lecture, style), partial(_write, path))


def steps_of(scene: Scene) -> list[int]:
    steps = scene.steps
    return [*steps[: -1 : round_stride(len(steps) - 1, MOST_STEPS_A_SCENE)], steps[-1]]


def _pieces(
    studio: Studio, lecture: Lecture, style: Style, progress: Progress
) -> Pieces[str | _Frame]:
    progress.begin(msg("Drawing the pictures"))
    done, total = 0, sum(len(steps_of(scene)) for scene in lecture.scenes)
    for number, scene in enumerate(lecture.scenes):
        yield from studio.pose(style_for(scene, style), scene)
        if not number:  # the figure's theme is on by now
            head, tail = _page(lecture, style).split("<!-- frames -->")
            yield head
        player = studio.easel.page.player
        for step in steps_of(scene):
            progress.advance(done, total)
            yield from studio.easel.go_to(step)
            picture, done = as_pixels(studio.easel.picture()), done + 1
            yield _Frame(number, player.caption.text(), player.counter.text(), picture)
    yield tail


def _page(lecture: Lecture, style: Style) -> str:
    words = {
        "title": lecture.title or tr("My lesson"),
        "scenes_label": tr("Scenes"),
        "step_label": tr("Step"),
        "back_label": tr("Previous step (Left or Page Up)"),
        "forward_label": tr("Next step (Right or Page Down)"),
        "keys": tr("← → steps, Shift+← → scenes"),
        "no_script": tr("This page needs JavaScript to show its steps."),
    }
    template = (files(__package__) / "web_page.html").read_text(encoding="utf-8")
    return Template(template).substitute(
        asdict(theme.colours()),
        **{name: escape(text) for name, text in words.items()},
        language=language().code,
        scheme="dark" if style.theme == "dark" else "light",
        scenes=_as_json([{"title": each.title, "notes": each.notes} for each in lecture.scenes]),
    )


def _write(path: Path, pieces: Iterable[str | _Frame], progress: Progress) -> None:
    def encoded() -> Iterator[bytes]:
        for piece in pieces:
            yield (piece if isinstance(piece, str) else _element(piece)).encode(errors="replace")

    write_bytes(path, encoded(), progress)


def _element(frame: _Frame) -> str:
    picture = "data:image/webp;base64," + base64.b64encode(encode_webp(frame.picture)).decode()
    content = _as_json({**vars(frame), "picture": picture})
    return f'<script type="application/json" class="frame">{content}</script>\n'


def _as_json(value: object) -> str:
    """No text in it can end the script element that holds it."""
    return json.dumps(value, ensure_ascii=False).replace("<", "\\u003c")
