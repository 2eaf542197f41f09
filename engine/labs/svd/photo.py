"""A photo, rebuilt rank by rank."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from engine.core.layers import Dots, Line
from engine.core.memo import Memo
from engine.core.messages import Message, msg
from engine.core.progress import Progress
from engine.core.sources import Source, sample_source
from engine.labs.lab import Given, LabLesson, Output, table_output
from engine.labs.panels import Chart, Photo, View
from engine.labs.svd.low_rank import Layers, Pixels, layers_of
from engine.labs.svd.settings import HIGHEST_RANK, SvdSettings
from engine.labs.svd.spectrum import spectrum

_SCREEN = 540, 960  # the most height and width that a picture is rebuilt at while stepping


@dataclass(frozen=True, eq=False)
class _Taken:
    full: Layers
    small: Layers
    original: Pixels  # at the small size


def _take_apart(source: Source | None, _version: object, seed: int, progress: Progress) -> _Taken:
    import cv2

    from engine.images import read_image

    progress.begin(msg("Taking the photo apart"))
    picture = read_image(source or sample_source("astronaut.jpg"), progress)
    full = layers_of(picture, HIGHEST_RANK, seed, progress)
    scale = min(1, _SCREEN[0] / len(picture), _SCREEN[1] / picture.shape[1])
    height, width = (max(round(scale * side), 1) for side in picture.shape[:2])
    original = cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA)
    return _Taken(full, full.shrunk(height, width), np.asarray(original, np.uint8))


_TAKEN = Memo(_take_apart)


class PhotoLesson(LabLesson):
    pseudocode = (
        (0, msg("write the pixels as a matrix A")),
        (0, msg("split it: A = U Σ Vᵀ")),
        (0, msg("for k = 1, 2, … up to the rank:")),
        (1, msg("add the layer σₖ uₖ vₖᵀ")),
    )

    def __init__(self, given: Given, settings: SvdSettings, progress: Progress) -> None:
        source = given.files.get("photo")
        self._taken = _TAKEN(source, source and source.version(), settings.seed, progress=progress)
        self.layers = layers = self._taken.full
        self.rank, self._size = min(settings.rank, len(layers.singular)), math.prod(layers.shape)
        self._ranks = np.arange(1, len(layers.singular) + 1)
        self.errors, self.storage = layers.errors(), self._ranks * layers.numbers(1) / self._size
        self._curves = [
            Line(np.column_stack([self._ranks, 100 * shares]), colour)
            for shares, colour in ((self.errors, "rejected"), (self.storage, "candidate"))
        ]
        self.outputs = [
            Output(msg("The photo at rank {rank}…", rank=self.rank), "rebuilt.png", self._save),
            table_output(msg("The spectrum…"), "spectrum.csv", self._table),
        ]

    def __len__(self) -> int:
        return self.rank

    def caption(self, step: int) -> Message:
        """Without rebuilding the picture."""
        return msg(
            "Rank {rank} stores {storage:.1%} as many numbers as the photo, "
            "and is off by {error:.1%}.",
            rank=step + 1,
            storage=self.storage[step],
            error=self.errors[step],
        )

    def view(self, step: int, picked: int | None) -> View:
        layers, rank = self.layers, step + 1
        formula = (
            msg("layer {rank}: σ = {value:,.0f}", rank=rank, value=layers.singular[step]),
            msg("error = |A − Aₖ| / |A| = {error:.2%}", error=self.errors[step]),
            msg(
                "numbers = {rank} × ({height:,} + {width:,} + 1) = {numbers:,} of {size:,}",
                rank=rank,
                height=len(layers.columns),
                width=layers.rows.shape[1],
                numbers=layers.numbers(rank),
                size=self._size,
            ),
        )
        note = msg(
            "Error and storage are those of all {width:,} × {height:,} pixels. "
            "A pixel is typically off by {levels:.1f} of 255 levels.",
            width=layers.shape[1],
            height=layers.shape[0],
            levels=self.errors[step] * math.sqrt(layers.energy / self._size),
        )
        pair = np.hstack([self._taken.small.rebuilt(rank), self._taken.original])
        main = Photo(msg("Rank {rank}, and the photo itself", rank=rank), pair)
        charts = spectrum(layers.singular, rank, self.rank, 1e-7), self._trade(step)
        return View(self.caption(step), (2, 3), formula, main, charts, [note])

    def _trade(self, step: int) -> Chart:
        marks = np.array([each.points[step] for each in self._curves])
        top = 108 * max(self.errors[0], self.storage[-1])
        return Chart(
            msg("Error and storage"),
            [*self._curves, Dots(marks, "chosen", 10)],
            (0, 1.03 * len(self._ranks) + 0.5, 0, top),
            msg("Rank"),
            "%",
            (("rejected", msg("error")), ("candidate", msg("storage"))),
            counts_across=True,
            steps_at=range(1, self.rank + 1),
        )

    def _save(self, path: Path) -> None:
        from engine.images import write_image

        write_image(path, self.layers.rebuilt(self.rank))

    def _table(self) -> pl.DataFrame:
        return pl.DataFrame(
            {
                "rank": self._ranks,
                "singular value": self.layers.singular,
                "error": self.errors,
                "storage": self.storage,
            }
        )
