"""The Evaluate page's job, and its Input panel."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from app.shell import dialogs, theme
from app.shell.jobs import Job
from app.widgets.basics import Chooser, ElidedLabel, column
from app.workbenches.detector.analysis import cascade_of
from app.workbenches.detector.training.examples import photos_to_test
from app.workbenches.detector.training.inputs import (
    LISTS,
    boxes_in_words,
    marked_in,
    menu_button,
    with_new,
)
from engine.core.memo import Shelf
from engine.core.messages import msg, tr
from engine.core.progress import Progress
from engine.core.sources import Source
from engine.core.suffixes import PICTURES
from engine.vision.annotations import Marked
from engine.vision.evaluation import EvaluateParameters, Evaluation, evaluate
from engine.vision.preparation import prepare_kernels

if TYPE_CHECKING:
    from app.workbenches.detector.bench import DetectorBench

_SETS = {
    "faces": msg("Sample: faces"),
    "stickers": msg("Sample: stickers"),
    "own": msg("My photos"),
}


def _evaluate(
    photos: Sequence[Marked],
    cascade: str | Source,
    _version: object,
    settings: EvaluateParameters,
    shelf: Shelf,
    progress: Progress,
) -> Evaluation:
    prepare_kernels(settings.scaling, progress)
    return evaluate(photos, cascade_of(cascade), settings, progress, shelf)


class Examiner(QWidget):
    def __init__(self, bench: "DetectorBench") -> None:
        super().__init__()
        self._bench, self._shelf = bench, Shelf()
        self.sets, self.facts = Chooser(msg("Photos to test on")), ElidedLabel(role="muted")
        self.sets.activated.connect(self._choose_set)
        self.add_button = menu_button(
            msg("Add photos"),
            msg("Photos that the cascade was not trained on give an honest result."),
            [
                (msg("Photos, or OpenCV’s annotation list…"), self._ask_files),
                (msg("A folder of photos…"), self._ask_folder),
                (msg("The photos from the Train page"), self._take_from_training),
                None,
                (msg("Remove my photos"), lambda: self.set_photos(())),
            ],
        )
        column(self, self.sets, self.add_button, self.facts, spacing=theme.TIGHT)

    def job(self) -> Job[Evaluation]:
        document = self._bench.document
        cascade, photos = document.cascade, photos_to_test(document)
        version = cascade.version() if isinstance(cascade, Source) else None
        return Job(_evaluate, photos, cascade, version, document.test_settings, self._shelf)

    def show_document(self) -> None:
        document = self._bench.document
        self.sets.clear()
        for name, title in _SETS.items():
            if name != "own" or document.own_tests:
                self.sets.addItem(str(title), name)
        self.sets.setCurrentIndex(self.sets.findData(document.test_set))
        self.facts.show_text(str(boxes_in_words(photos_to_test(document))))

    def open_paths(self, paths: Sequence[Path]) -> None:
        if paths:
            self._bench.opener.submit(
                Job(marked_in, paths, True), self._add, self._bench.show_error
            )

    def set_photos(self, photos: Sequence[Marked], gesture: object = None) -> None:
        test_set = "own" if photos else "faces"
        self._bench.select(test_photo=None)
        self._bench.edit(msg("Change photos"), gesture, test_set=test_set, own_tests=tuple(photos))

    def _choose_set(self) -> None:
        self._bench.select(test_photo=None)
        self._bench.edit(msg("Choose photos"), test_set=self.sets.currentData())

    def _add(self, photos: Sequence[Marked]) -> None:
        self._bench.banner.dismiss_error()
        self.set_photos(with_new(self._bench.document.own_tests, photos))

    def _ask_files(self) -> None:
        kinds = {tr("Photos and lists"): PICTURES | LISTS}
        self.open_paths(dialogs.ask_files(self, msg("Choose photos to test on"), kinds))

    def _ask_folder(self) -> None:
        if folder := dialogs.ask_folder(self, msg("Choose photos to test on")):
            self.open_paths([folder])

    def _take_from_training(self) -> None:
        if photos := [each for each in self._bench.document.own_samples.positives if each.boxes]:
            self._add(photos)
        else:
            self._bench.banner.show_notice(msg("No boxes have been drawn on the Train page."))
