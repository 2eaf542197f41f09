"""What a model earns, whether it answers the right question, and what to agree beforehand."""

from pathlib import Path

from engine.core.files import replacing
from engine.core.language import language
from engine.core.messages import msg
from engine.core.progress import Progress
from engine.core.suffixes import TABLES
from engine.labs.lab import Given, Lab, LabLesson, Output, Slot, table_output
from engine.labs.worth.alerts_lesson import AlertsLesson
from engine.labs.worth.checklist import ON_OWN_TABLE, ON_SAMPLE, ChecklistLesson, checklist_of
from engine.labs.worth.churn_lesson import ChurnLesson
from engine.labs.worth.ledger import ledger_of
from engine.labs.worth.outputs import coupon_table, page_of, threshold_table
from engine.labs.worth.questions import alerts_question, churn_question, own_table
from engine.labs.worth.scoring import SCORED_CUSTOMERS, SCORED_ROWS
from engine.labs.worth.settings import WorthSettings


def run(given: Given, settings: WorthSettings, progress: Progress) -> LabLesson:
    return (_churn if settings.part == "churn" else _alerts)(given, settings, progress)


def _alerts(given: Given, settings: WorthSettings, progress: Progress) -> LabLesson:
    """The checklist rests on the same figures."""
    question, controls = alerts_question(given, own_table(given, progress))
    runs = SCORED_ROWS(question, settings.seed, progress=progress)
    ledger = ledger_of(question, runs, settings.prices, settings.ignored / 100)
    points, asked = checklist_of(given, ledger)
    source = given.files["table"].name if given.files else msg("A generated sample")

    def write_page(path: Path) -> None:
        with replacing(path) as stream:
            stream.write(page_of(points, ledger, source).encode(errors="replace"))

    lesson: LabLesson = AlertsLesson(ledger)
    if settings.part == "checklist":
        lesson, controls = ChecklistLesson(points, ledger), [*asked, *controls]
    lesson.controls = controls
    lesson.outputs = [
        Output(msg("Checklist and figures…"), "checklist.html", write_page),
        table_output(
            msg("Profit at each threshold…"), "profit.csv", lambda: threshold_table(ledger)
        ),
    ]
    return lesson


def _churn(given: Given, settings: WorthSettings, progress: Progress) -> LabLesson:
    own, controls = churn_question(given, own_table(given, progress))
    overlap, spoken = settings.overlap / 100, language().code
    question, runs = SCORED_CUSTOMERS(own, overlap, settings.seed, spoken, progress=progress)
    lesson = ChurnLesson(question, runs, settings.prices, settings.coupons, own is None)
    lesson.controls = controls
    table = coupon_table(lesson)
    lesson.outputs = [table_output(msg("Profit of coupons…"), "coupons.csv", lambda: table)]
    return lesson


LAB = Lab(
    "worth",
    msg("Worth"),
    msg("Is the model worth using?"),
    msg("What its alerts earn, when they stop paying, and what to agree beforehand."),
    WorthSettings(),
    run,
    [Slot("table", msg("Open a table…"), TABLES)],
    lasting=frozenset({ON_SAMPLE, ON_OWN_TABLE}),
)
