"""A model trained on a rule's output only copies the rule. When does it earn its place?"""

from engine.core.messages import msg
from engine.core.progress import Progress
from engine.core.suffixes import TABLES
from engine.labs.lab import Given, Lab, Slot
from engine.labs.rules.lesson import RulesLesson
from engine.labs.rules.settings import RulesSettings
from engine.labs.rules.study import study_of
from engine.labs.rules.trial import Trial, learner, run_trial


def run(given: Given, settings: RulesSettings, progress: Progress) -> RulesLesson:
    study, trials = study_of(given, settings, progress), list[Trial]()
    learn = learner(settings.model, settings.depth, settings.seed, progress)
    is_slow = settings.model != "tree" or bool(given.files)
    for case in study.cases:
        progress.begin(msg("Training: {case}", case=case.name))
        if is_slow:
            progress.so_far = RulesLesson(study, tuple(trials))
        stand_ins = [answers for _, answers in case.stand_ins]
        trials.append(
            run_trial(
                study.table,
                case.inputs,
                case.labels,
                stand_ins,
                learn,
                settings.rows,
                settings.seed,
                progress,
            )
        )
    return RulesLesson(study, trials)


LAB = Lab(
    "rules",
    msg("Rules"),
    msg("Learning from made-up labels"),
    msg("A model trained on a rule only copies it. See when it earns its place."),
    RulesSettings(),
    run,
    [Slot("table", msg("Open a table…"), TABLES)],
)
