"""The lab on very many classes."""

from dataclasses import replace

from engine.core.messages import msg
from engine.core.progress import Progress
from engine.core.suffixes import TABLES
from engine.labs.lab import Given, Lab, LabLesson, Slot, table_output
from engine.labs.ranks.comparing import ComparingLesson
from engine.labs.ranks.contest import SEEDS, contest, entrants_for
from engine.labs.ranks.inputs import PRESETS, alpha_of, task_of
from engine.labs.ranks.results import outputs_of
from engine.labs.ranks.rows import RowsLesson
from engine.labs.ranks.settings import RankSettings


def run(given: Given, settings: RankSettings, progress: Progress) -> LabLesson:
    task = task_of(given, settings, progress)
    top = min(settings.top, len(task.classes) - 1)  # a longer shortlist could never miss
    if top < settings.top:
        note = msg(
            "With only {classes} classes, a shortlist of {wanted} could never miss, so m is {m}.",
            classes=len(task.classes),
            wanted=settings.top,
            m=top,
        )
        task = replace(task, notes=[note, *task.notes])
    alpha, editor = alpha_of(given, settings.weights, top, len(task.classes))
    entrants, epochs = entrants_for(alpha, top), []
    progress.begin(msg("Training"))
    lesson: LabLesson
    if settings.part == "rows":
        epochs = list(contest(task, entrants[-1:], settings, 1, progress))
        lesson, outputs = RowsLesson(task, alpha, epochs[-1], settings.seed), []
    else:
        for epoch in contest(task, entrants, settings, SEEDS, progress):
            epochs = [*epochs, epoch]
            progress.so_far = so_far = ComparingLesson(task, entrants, epochs, top, settings)
        lesson, outputs = so_far, [table_output(msg("The measures…"), "measures.csv", so_far.table)]
    lesson.controls = [*task.controls, editor]
    lesson.outputs = [*outputs, *outputs_of(task, alpha, epochs[-1], settings.seed)]
    return lesson


LAB = Lab(
    "ranks",
    msg("Ranks"),
    msg("Very many classes"),
    msg("Choose what a bad rank costs, and train for first place, a shortlist or the mean."),
    RankSettings(),
    run,
    [Slot("table", msg("Open a table…"), TABLES)],
    lasting=frozenset(f"alpha-{each}" for each in PRESETS),
)
