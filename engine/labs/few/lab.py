"""Few positives and many columns."""

from engine.core.messages import msg
from engine.core.progress import Progress
from engine.core.suffixes import TABLES
from engine.labs.few.codes_lesson import codes_lesson
from engine.labs.few.problem import problem_of
from engine.labs.few.settings import FewSettings
from engine.labs.few.shuffle_lesson import shuffle_lesson
from engine.labs.lab import Given, Lab, LabLesson, Slot


def run(given: Given, settings: FewSettings, progress: Progress) -> LabLesson:
    lesson = shuffle_lesson if settings.part == "shuffle" else codes_lesson
    return lesson(problem_of(given, settings, progress), settings, progress)


LAB = Lab(
    "few",
    msg("Few"),
    msg("Few positives"),
    msg("With many columns even noise separates them. Can an autoencoder’s codes help?"),
    FewSettings(),
    run,
    [Slot("table", msg("Open a table…"), TABLES)],
)
