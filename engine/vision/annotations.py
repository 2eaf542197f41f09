"""Photos with boxes around the object, and OpenCV's text lists of them."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from pydantic import Field, InstanceOf

from engine.core.decoding import decode, guess_encoding
from engine.core.errors import StepglassError
from engine.core.files import replacing, unused_path
from engine.core.messages import Message, msg
from engine.core.parameters import Parameters
from engine.core.sources import Source, as_source
from engine.core.suffixes import PICTURES, VECTORS
from engine.images import Picture

MAX_LIST_BYTES = 64 * 2**20
MAX_LINES = MAX_BOXES = 1_000_000

_Place = Annotated[int, Field(ge=-(10**6), le=10**6)]
_Length = Annotated[int, Field(ge=1, le=10**6)]
Box = tuple[_Place, _Place, _Length, _Length]  # x, y, width, height

_SUFFIXES = "|".join(map(re.escape, sorted(PICTURES | VECTORS)))
_LINE_END = re.compile(r"\r\n?|\n")
# A name may hold spaces, so its suffix tells where it ends.
_LINE = re.compile(rf"[\"']?(.+(?:{_SUFFIXES}))[\"']?((?:[\s,;].*)?)", re.IGNORECASE)
# On Windows, merely asking whether such a file exists signs in to the computer that it names.
_ELSEWHERE = re.compile(r"//[^/]*|/\?\?/")


class Marked(Parameters):
    source: InstanceOf[Source]
    boxes: tuple[Box, ...] | None = None  # None: the picture counts as a whole


def boxes_within(marked: Marked, photo: Picture) -> tuple[Box, ...]:
    """Its boxes, unless one shows that they were drawn on another picture."""
    for x, y, width, height in marked.boxes or ():
        if not (0 <= x + width / 2 < photo.shape[1] and 0 <= y + height / 2 < photo.shape[0]):
            raise StepglassError(
                msg(
                    "The box at ({x}, {y}) lies outside “{name}”, which is {width}×{height}.",
                    x=x,
                    y=y,
                    name=marked.source.name,
                    width=photo.shape[1],
                    height=photo.shape[0],
                )
            )
    return marked.boxes or ()


def read_list(path: Path) -> list[Marked]:
    """A line is a picture's path; in an annotation list, then a count and four numbers a box."""
    content = as_source(path).read(MAX_LIST_BYTES)
    guess = guess_encoding(content, None)
    text = "".join(decode(content, path.name, guess, str)[0]) if guess.encodings else ""
    lines = _LINE_END.split(text, MAX_LINES)
    if len(lines) > MAX_LINES:
        raise StepglassError(
            msg("“{name}” has more lines than the limit of {n:,}.", name=path.name, n=MAX_LINES)
        )
    found, boxes = [], 0
    for number, raw in enumerate(lines, 1):
        line = raw.strip("\ufeff \t,;")
        if line and not line.startswith("#"):
            try:
                found.append(_read_line(line, path.parent))
                if (boxes := boxes + len(found[-1].boxes or ())) > MAX_BOXES:
                    raise StepglassError(
                        msg("takes the boxes past the limit of {n:,}.", n=MAX_BOXES)
                    )
            except StepglassError as error:
                raise StepglassError(
                    msg(
                        "Line {line:,} of “{name}” {fault}",
                        line=number,
                        name=path.name,
                        fault=error.message,
                    )
                ) from error
    if not found:
        raise StepglassError(
            msg(
                "“{name}” is not a picture, a .vec file or a list of pictures. "
                "A list has one picture’s path on each line.",
                name=path.name,
            )
        )
    return found


def _read_line(line: str, folder: Path) -> Marked:
    if len(line) > 10**5 or (match := _LINE.fullmatch(line)) is None:
        raise StepglassError(msg("does not begin with the path of a picture."))
    name = match[1].replace("\\", "/")
    if (host := _ELSEWHERE.match(name)) and not folder.absolute().as_posix().startswith(
        f"{host[0]}/"
    ):
        raise StepglassError(msg("names a file on another computer. Copy it to this one."))
    # OpenCV counts annotations from their list, but backgrounds from the current folder.
    path = next((each for each in (folder / name, Path(name)) if os.path.isfile(each)), None)  # noqa: PTH113
    if path is None:
        raise StepglassError(msg("names “{path}”, and there is no such file.", path=folder / name))
    words = re.findall(r"[^\s,;\"']+", match[2])
    try:
        return Marked(source=as_source(path), boxes=_boxes(words) if words else None)
    except (ValueError, OverflowError) as error:
        raise StepglassError(_wrong_numbers()) from error


def _boxes(words: Sequence[str]) -> tuple[Box, ...]:
    count, *numbers = (round(float(word)) for word in words)
    if len(numbers) != 4 * count:
        raise ValueError(count)
    # Dragging up or to the left gives a negative size in some tools.
    return tuple(
        (min(x, x + width), min(y, y + height), abs(width), abs(height))
        for x, y, width, height in zip(*[iter(numbers)] * 4, strict=True)
    )


def _wrong_numbers() -> Message:
    return msg("needs the number of boxes, and then x, y, width and height for each, in pixels.")


def write_list(path: Path, photos: Sequence[Marked]) -> None:
    """Pictures that exist only in a workspace are written beside the list."""
    lines = []
    for photo in photos:
        place = photo.source.path
        if place is None:
            place = unused_path(path.with_suffix("") / photo.source.name)
            with replacing(place) as stream, photo.source.open() as content:
                stream.write(content.read())
        if place.absolute().is_relative_to(folder := path.absolute().parent):
            place = place.absolute().relative_to(folder)
        boxes = photo.boxes or ()
        numbers = [len(boxes), *(number for box in boxes for number in box)]
        lines.append(" ".join([place.as_posix(), *map(str, numbers)]) + "\n")
    with replacing(path) as stream:
        stream.write("".join(lines).encode())
