"""What to agree before a project, each point beside the figure that bears on it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.core.errors import StepglassError
from engine.core.messages import Message, msg, numeral, tr
from engine.labs.controls import Cells, Choice, Control
from engine.labs.lab import Given, LabLesson, cell_number
from engine.labs.panels import Panel, Sheet, View
from engine.labs.spelling import same_among
from engine.labs.spread import verdict, with_spread
from engine.labs.worth.alerts_lesson import AlertsLesson
from engine.labs.worth.drawing import money, money_with_spread, profit_chart, profit_list
from engine.labs.worth.ledger import Ledger

ON_SAMPLE, ON_OWN_TABLE = "checklist", "own-checklist"  # the keys of the answers
STATES = {"accepted": msg("agreed"), "gap": msg("still open"), "rejected": msg("not met")}


@dataclass(frozen=True)
class Point:
    name: Message
    answer: str
    figure: Message  # short, for the table
    caption: Message
    state: str  # one of STATES
    scenarios: int  # how many of the ledger's bear on it


def checklist_of(given: Given, ledger: Ledger) -> tuple[list[Point], list[Control]]:
    measures = [tr("Profit"), tr("Precision"), tr("Recall")]
    measure = given.choice("measure", measures, measures[0])
    names = msg("Level"), msg("Who acts"), msg("Monitoring"), msg("Inputs in time")
    key, answers = _answers_of(given)
    level, who, watch, inputs = (each.strip() for each in answers)
    points = [
        *_success(ledger, measures.index(measure), measure, level),
        *_people(ledger, who, watch),
        _inputs(ledger, inputs),
    ]
    rows = [(str(name), answer) for name, answer in zip(names, answers, strict=True)]
    return points, [
        Choice("measure", msg("Success measure"), measures, measure),
        Cells(key, msg("Agree before you start"), ("", msg("Answer")), rows, fixed_columns=1),
    ]


def _answers_of(given: Given) -> tuple[str, Sequence[str]]:
    """A user's table starts from what was typed on the sample, without the sample's own answers."""

    def typed(key: str, default: Sequence[str]) -> Sequence[str]:
        rows = given.cells(key, [("", each) for each in default])
        return [answer for _, answer in rows] if len(rows) == len(default) else default

    example = "2000", tr("The fraud desk"), "", tr("Not the bank check")
    on_sample = typed(ON_SAMPLE, example)
    if not given.files:
        return ON_SAMPLE, on_sample
    edited = [
        "" if same_among(own, [usual]) else own
        for own, usual in zip(on_sample, example, strict=True)
    ]
    return ON_OWN_TABLE, typed(ON_OWN_TABLE, edited)


def read_level(text: str, is_share: bool) -> float | None:
    """A share may be typed as 0.6, 60 or 60%, and a profit as 5000 or 5,000."""
    try:
        level = cell_number(
            re.sub(r"\s|,(?=\d{3}\b)" if not is_share else r"\s", "", text), msg("Level")
        )
    except StepglassError:
        return None
    return level / 100 if is_share and level > 1 else level


def _success(ledger: Ledger, kind: int, measure: str, text: str) -> list[Point]:
    planned = ledger.scenarios["planned"]
    whole = planned.alerts if kind == 1 else ledger.positives
    runs = planned.hits / np.maximum(whole, 1e-9) if kind else planned.profits
    figure = with_spread(runs, True) if kind else money_with_spread(runs)
    meaning = (
        msg("the profit per 1,000 cases"),
        msg("the share of alerts that are true"),
        msg("the share of true cases that raise an alert"),
    )[kind]
    caption = msg(
        "Success is {meaning}: {figure} on held-out rows.", meaning=meaning, figure=figure
    )
    first = Point(
        msg("Success measure"), measure, msg("{figure}", figure=figure), caption, "accepted", 1
    )
    if (level := read_level(text, kind > 0)) is None:
        wish = msg(
            "The level to reach is still open: type a number, to compare with {figure}.",
            figure=figure,
        )
        return [first, Point(msg("Level to reach"), text, msg("needs a number"), wish, "gap", 1)]
    reached = verdict(runs - level)
    words = {1: msg("reached"), 0: msg("within the spread"), -1: msg("not met")}[reached]
    caption = msg(
        "The agreed level is {level}, and the model’s figure is {figure}: {words}.",
        level=numeral(level, ".1%") if kind else money(level),
        figure=figure,
        words=words,
    )
    state = "rejected" if runs.mean() < level else "accepted"
    return [
        first,
        Point(
            msg("Level to reach"),
            text,
            msg(
                "{figure}: {words}",
                figure=money(runs) if not kind else numeral(runs.mean(), ".1%"),
                words=words,
            ),
            caption,
            state,
            1,
        ),
    ]


def _people(ledger: Ledger, who: str, watch: str) -> list[Point]:
    planned, ignored = ledger.scenarios["planned"], ledger.scenarios["ignored"]
    alerts, prices = planned.alerts.mean(), ledger.prices
    load = msg("{n:,.0f} alerts per 1,000", n=alerts)
    work = msg("Someone has to act on {n:,.0f} alerts for each 1,000 cases.", n=alerts)
    earned, needed = (
        planned.profits.mean() + prices.upkeep,
        ledger.without_model.mean() + prices.upkeep,
    )
    if earned > needed:
        least = msg("pays if over {share:.0%} heeded", share=needed / earned)
    else:
        least = msg("loses even if all heeded")
    risk = msg(
        "Someone has to check that they do: with {share:.0%} of the alerts ignored, "
        "the profit is {profit}.",
        share=1 - ignored.heeded,
        profit=money_with_spread(ignored.profits),
    )
    return [
        Point(msg("Who acts"), who, load, work, _state(who), 1),
        Point(msg("Monitoring"), watch, least, risk, _state(watch), 2),
    ]


def _inputs(ledger: Ledger, answer: str) -> Point:
    if (late := ledger.scenarios.get("late")) is None:
        figure = msg("none marked late")
        caption = msg("No input is marked as late, so the figures assume that all arrive in time.")
    else:
        figure = msg("{profit} if late", profit=money(late.profits))
        caption = msg(
            "If the late inputs are missing, the profit is {late}; trained without them, {again}.",
            late=money_with_spread(late.profits),
            again=money_with_spread(ledger.scenarios["retrained"].profits),
        )
    return Point(msg("Inputs in time"), answer, figure, caption, _state(answer), 4)


def _state(answer: str) -> str:
    return "accepted" if answer else "gap"


def summary_of(points: Sequence[Point], ledger: Ledger) -> Message:
    planned = ledger.scenarios["planned"]
    return msg(
        "Settled: {n} of {all} points; as planned, the model makes {profit} and {verdict}.",
        n=sum(each.state == "accepted" for each in points),
        all=len(points),
        profit=money_with_spread(planned.profits),
        verdict=ledger.verdict(planned),
    )


class ChecklistLesson(LabLesson):
    pseudocode = (
        (0, msg("agree how success is measured")),
        (1, msg("and the level to reach")),
        (0, msg("agree who acts on the output")),
        (1, msg("and how that is monitored")),
        (0, msg("check which inputs arrive in time")),
        (0, msg("export the answers with the figures")),
    )

    def __init__(self, points: Sequence[Point], ledger: Ledger) -> None:
        self.points, self.ledger = points, ledger

    def __len__(self) -> int:
        return len(self.points) + 1

    def view(self, step: int, picked: int | None) -> View:
        points, ledger, shown = self.points, self.ledger, self.points[: step + 1]
        sheet = Sheet(
            msg("Before the project starts"),
            (msg("Point"), msg("Answer"), msg("Held-out figure"), msg("State")),
            [
                (
                    each.name,
                    each.answer or "–",
                    *((each.figure, STATES[each.state]) if place <= step else ("", "")),
                )
                for place, each in enumerate(points)
            ],
            {(place, 3): each.state for place, each in enumerate(shown)},
        )
        planned, count = ledger.scenarios["planned"], shown[-1].scenarios
        formula = msg(
            "the model’s lead over having none:\n{profit} − {plain} = {gain}",
            profit=money(planned.profits),
            plain=money(ledger.without_model),
            gain=money_with_spread(planned.profits - ledger.without_model),
        )
        caption = points[step].caption if step < len(points) else summary_of(points, ledger)
        if step < len(points):
            formula = msg("{name}: {figure}", name=points[step].name, figure=points[step].figure)
        charts: list[Panel] = [
            profit_list(ledger, count, picked),
            replace(
                profit_chart(ledger, count), across=msg("Threshold"), up=msg("Profit"), legend=()
            ),
        ]
        notes = [] if picked is None else AlertsLesson(ledger).notes(picked)
        return View(caption, (step,), (formula,), sheet, charts, notes)
