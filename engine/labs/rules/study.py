"""From the file and the choices to the three cases: their labels, columns and stand-ins."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.core.memo import Memo
from engine.core.messages import Message, msg
from engine.core.progress import Progress
from engine.labs.controls import Choice, Columns, Control
from engine.labs.lab import Given
from engine.labs.rules import sample
from engine.labs.rules.editing import read_rule, row_of, rule_cells, usual_condition
from engine.labs.rules.rule import Condition, apply_rule
from engine.labs.rules.settings import RulesSettings
from engine.labs.yes_no import Flags, Table, table_of
from engine.tables.modelling.target import Floats

_HINTS_OF_JUDGEMENT = (
    "expert",
    "judg",
    "verdict",
    "decision",
    "diagnos",
    "label",
    "class",
    "эксперт",
    "решени",
    "диагноз",
    "метка",
    "класс",
)
_TABLE = Memo(table_of)


@dataclass(frozen=True, eq=False)
class Case:
    name: Message
    source: Message  # of its labels
    labels: Floats  # 1, 0, or NaN where there is none
    inputs: Sequence[str]
    stand_ins: Sequence[tuple[Message, Flags]]  # what could be done without a model


@dataclass(frozen=True, eq=False)
class Study:
    table: Table
    names: Sequence[str]  # all columns but the experts'
    rule: Sequence[Condition]
    hidden: Sequence[str]
    is_simulated: bool
    cases: tuple[Case, Case, Case]  # a copy of the rule, experts, and hidden columns
    controls: Sequence[Control]


def study_of(given: Given, settings: RulesSettings, progress: Progress) -> Study:
    data = given.table("table", progress)
    table = sample.applications() if data is None else _TABLE(data, progress=progress)
    expert, judged, asked = _own_experts(given, table) if data else ("", None, [])
    names = [name for name in table.columns if name != expert]
    numbers_first = sorted(names, key=lambda name: name in table.labels)
    guessed = (usual_condition(table, name) for name in numbers_first[:2])
    usual = list(guessed) if data else sample.usual_rule()
    rule = read_rule(table, names, given.cells("rule", [row_of(table, each) for each in usual]))
    costly = (rule if data else usual)[0].column
    seen = given.columns("seen", names, [each for each in names if each != costly])
    hidden = [each for each in names if each not in seen]
    said = apply_rule(rule, table.columns)
    if judged is None:
        slips = settings.slips / 100
        judged = sample.simulated_experts(table, rule, slips, settings.seed).astype(float)
        name, source = msg("Simulated experts"), msg("the simulated experts")
    else:
        name, source = msg("Experts"), msg("“{name}”", name=expert)
    constants = [
        (msg("always no"), np.zeros(len(table), bool)),
        (msg("always yes"), np.ones(len(table), bool)),
    ]
    whole = [(msg("the rule"), said), *constants]
    rest = (
        msg("the rest of the rule") if any(each.column in hidden for each in rule) else whole[0][0]
    )
    remains = [(rest, apply_rule(rule, table.columns, hidden, each)) for each in (True, False)]
    if all(each.column in hidden for each in rule):
        remains = []
    labels = said.astype(float)
    cases = (
        Case(msg("Copy of the rule"), msg("the rule"), labels, names, whole),
        Case(name, source, judged, names, whole),
        Case(msg("Hidden columns"), msg("the full rule"), labels, seen, constants + remains),
    )
    hide = Columns("seen", msg("Untick to hide"), names, seen)
    controls = [hide, *asked, rule_cells(table, names, rule)]
    return Study(table, names, rule, hidden, not expert, cases, controls)


def _own_experts(given: Given, table: Table) -> tuple[str, Floats | None, list[Control]]:
    options = table.possible_outcomes()
    likely = [name for name in options if name.casefold().startswith(_HINTS_OF_JUDGEMENT)]
    expert = given.choice("expert", ["", *options], likely[-1] if likely else "")
    asked: list[Control] = [Choice("expert", msg("Experts"), options, expert, msg("Simulated"))]
    if not expert:
        return "", None, asked
    labels = list(table.outcomes(expert))
    yes = given.choice("yes", labels, labels[0])
    return expert, table.is_yes(expert, yes), [*asked, Choice("yes", msg("Yes is"), labels, yes)]
