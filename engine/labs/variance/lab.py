"""How uncertain is the target?"""

from collections.abc import Callable

from engine.core.messages import msg
from engine.core.progress import Progress
from engine.core.suffixes import TABLES
from engine.labs.lab import Given, Lab, LabLesson, Slot
from engine.labs.variance.ask_lesson import ask_lesson
from engine.labs.variance.middle_lesson import MiddleLesson
from engine.labs.variance.network_lesson import network_lesson
from engine.labs.variance.problem import Problem, problem_of
from engine.labs.variance.settings import VarianceSettings
from engine.labs.variance.two_lesson import TwoLesson

_PARTS: dict[str, Callable[[Problem, VarianceSettings, Progress], LabLesson]] = {
    "middle": MiddleLesson,
    "two": TwoLesson,
    "network": network_lesson,
    "ask": ask_lesson,
}


def run(given: Given, settings: VarianceSettings, progress: Progress) -> LabLesson:
    return _PARTS[settings.part](problem_of(given, settings, progress), settings, progress)


LAB = Lab(
    "variance",
    msg("Noise"),
    msg("How uncertain is the target?"),
    msg("Learn the variance beside the mean, and check that the bands hold what they claim."),
    VarianceSettings(),
    run,
    [Slot("table", msg("Open a table…"), TABLES)],
)
