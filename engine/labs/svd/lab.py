"""The SVD lab."""

from collections.abc import Collection

from engine.core.memo import Memo
from engine.core.messages import msg
from engine.core.progress import Progress
from engine.core.sources import sample_source
from engine.core.suffixes import PICTURES, TABLES
from engine.labs.lab import Given, Lab, LabLesson, Slot
from engine.labs.svd.fit import FitLesson
from engine.labs.svd.matrix import EXAMPLES, MatrixLesson
from engine.labs.svd.pca import PcaLesson
from engine.labs.svd.photo import PhotoLesson
from engine.labs.svd.problems import SEEDS, Problems, generated, of_table
from engine.labs.svd.settings import SvdSettings
from engine.tables.modelling.data import read_data

_PENGUINS = Memo(lambda progress: read_data(sample_source("penguins.csv"), None, None, progress))


def _slots_used(settings: SvdSettings, filled: Collection[str]) -> list[str]:
    """A table that was opened for one part serves the other too, until that has its own."""
    suitable = {
        "photo": ["photo"],
        "pca": ["pca", "fit"],
        "fit": ["fit", "pca"] if settings.problem == "table" else [],
    }.get(settings.part, [])
    return [key for key in suitable if key in filled][:1]


def run(given: Given, settings: SvdSettings, progress: Progress) -> LabLesson:
    if settings.part == "matrix":
        return MatrixLesson(given, settings)
    if settings.part == "photo":
        return PhotoLesson(given, settings, progress)
    kind = settings.problem
    if settings.part == "fit" and kind != "table":
        runs = [generated(kind, settings.terms, settings.seed, each) for each in range(SEEDS)]
        return FitLesson(Problems(runs), kind, progress)
    own = next((given.table(key, progress) for key in _slots_used(settings, given.files)), None)
    data = own or _PENGUINS(progress=progress)
    if settings.part == "pca":
        return PcaLesson(data, given, settings, progress, () if own else ("year",))
    return FitLesson(of_table(data, given, settings, "" if own else "body_mass_g"), kind, progress)


LAB = Lab(
    "svd",
    msg("SVD"),
    msg("Singular value decomposition"),
    msg("Rotate, stretch, rotate: rebuild a photo, solve least squares, map a table."),
    SvdSettings(),
    run,
    [
        Slot("photo", msg("Open a photo…"), PICTURES, {"part": "photo"}),
        Slot("pca", msg("Open a table for PCA…"), TABLES, {"part": "pca"}),
        Slot("fit", msg("Open a table to fit…"), TABLES, {"part": "fit", "problem": "table"}),
    ],
    lasting=frozenset(f"matrix-{each}" for each in EXAMPLES),
    slots_used=_slots_used,
)
