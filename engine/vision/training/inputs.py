"""What a training is given: pictures, boxes on them, `.vec` files and arrays."""

import hashlib
import json
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TypeVar

import numpy as np

from engine.core.errors import StepglassError
from engine.core.memo import Shelf
from engine.core.progress import Progress
from engine.core.sources import Source, as_source, stream_hash
from engine.core.suffixes import PICTURES, VECTORS
from engine.images import Picture, list_pictures
from engine.vision.annotations import Marked, read_list
from engine.vision.training.parameters import TrainParameters

Given = str | PathLike[str] | Source | Marked | Picture
"""A folder, a picture, a list of OpenCV's, a `.vec` file, a picture with boxes, or an array."""

Item = Marked | Picture
Read = TypeVar("Read")


@dataclass(frozen=True)
class Inputs:
    positives: tuple[Item, ...]
    negatives: tuple[Item, ...]
    mistakes: tuple[Source, ...] = ()  # each shows one wrong box, with a margin

    def identity(self, parameters: TrainParameters, progress: Progress) -> str:
        """The same for two trainings whose stages come out the same, wherever the files lie."""
        ignored = parameters.unused() | ({"stages"} if parameters.shape == "cascade" else set())
        settings = parameters.model_dump(exclude=set(ignored), exclude_defaults=True)
        digest = hashlib.sha256(json.dumps(settings, sort_keys=True).encode())
        for group in (self.positives, self.negatives, self.mistakes):
            digest.update(b"|")
            for item in group:
                progress.check()
                digest.update(_fingerprint(item))
        return digest.hexdigest()[:16]


def gather(given: Given | Iterable[Given]) -> tuple[Item, ...]:
    """An array of three dimensions is a stack of grey pictures, unless the last has three."""
    if isinstance(given, np.ndarray) and (given.ndim < 3 or given.shape[2:] == (3,)):
        return (given,)
    if isinstance(given, str | PathLike):
        return tuple(marked_at(Path(given)))
    if isinstance(given, Source | Marked):
        return (Marked(source=given) if isinstance(given, Source) else given,)
    return tuple(item for each in given for item in gather(each))


def shelved(shelf: Shelf, read: Callable[..., Read], item: Item, *more: Hashable) -> Read:
    """`read(item, *more)`, unless the same file was read in the same way the last time."""
    if isinstance(item, np.ndarray):
        return read(item, *more)
    return shelf.get((read, item, item.source.version(), *more), lambda: read(item, *more))


def marked_at(path: Path) -> list[Marked]:
    if path.is_dir():
        return [Marked(source=source) for source in list_pictures(path)]
    if path.suffix.lower() in PICTURES | VECTORS:
        as_source(path).open().close()  # says so if it is missing
        return [Marked(source=as_source(path))]
    return read_list(path)


def _fingerprint(item: Item | Source) -> bytes:
    if isinstance(item, np.ndarray):
        return repr(item.shape).encode() + item.tobytes()
    if isinstance(item, Marked):
        return _fingerprint(item.source) + json.dumps(item.boxes).encode()
    try:
        with item.open() as stream:
            return stream_hash(stream).encode()
    except StepglassError:
        return (item.expected_hash or "").encode()  # what was trained outlasts a moved file
