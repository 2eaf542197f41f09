"""The Export menu of the Train and Evaluate pages."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from app.shell import dialogs
from app.shell.jobs import Job
from app.shell.workbench import Export
from app.workbenches.detector.training.coach import PAGE
from app.workbenches.detector.training.examples import photos_to_test, training_set
from engine.core.files import refuse_to_overwrite
from engine.core.messages import Message, msg, tr
from engine.core.progress import Progress
from engine.vision import save_cascade
from engine.vision.annotations import write_list
from engine.vision.evaluation import Evaluation, write_evaluation
from engine.vision.training.vec import write_vec

if TYPE_CHECKING:
    from app.workbenches.detector.bench import DetectorBench

Writer = Callable[[Path, Any], None]


def training_exports(bench: "DetectorBench") -> list[Export]:
    document, training = bench.document, bench.coach.training
    own, is_training_page = training_set(document), bench.page.name == PAGE
    inputs = [each.source.path for each in (*own.positives, *own.negatives, *document.own_tests)]

    def export(title: Message, name: str, kind: str, write: Writer, content: object) -> Export:
        def ask() -> None:
            stem, suffix = Path(name).stem, Path(name).suffix
            if path := dialogs.ask_where_to_save(bench, msg("Export"), stem, {kind: suffix}):
                bench.run_export(Job(partial(_save, write, content, inputs), path))

        return Export(title, ask)

    exports = []
    if is_training_page and training is not None:
        if training.stages:
            title, kind = msg("The cascade, as OpenCV’s XML…"), tr("OpenCV cascade")
            exports.append(export(title, "cascade.xml", kind, save_cascade, training.cascade))
        title, kind = msg("The positives, as a .vec file…"), tr("OpenCV samples")
        exports.append(export(title, "positives.vec", kind, write_vec, training.positives))
    if isinstance(result := bench.page.result, Evaluation):
        title, kind = msg("Each box, its verdict and the curve, as CSV…"), tr("CSV table")
        exports.append(export(title, "evaluation.csv", kind, write_evaluation, result))
    photos = own.positives if is_training_page else photos_to_test(document)
    if boxed := [
        each for each in photos if each.boxes or (each.boxes == () and not is_training_page)
    ]:
        title, kind = msg("The boxes, as an annotation list…"), tr("Annotation list")
        exports.append(export(title, "annotations.txt", kind, write_list, boxed))
    return exports


def _save(
    write: Writer, content: object, inputs: Sequence[Path | None], path: Path, _: Progress
) -> Message:
    refuse_to_overwrite(path, inputs)
    write(path, content)
    return msg("Saved “{path}”.", path=path)
