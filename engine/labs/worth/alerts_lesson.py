"""The threshold is lowered step by step, then chosen; then alerts are ignored, or a column late."""

import numpy as np

from engine.core.messages import Message, msg
from engine.labs.lab import LabLesson
from engine.labs.panels import Panel, View
from engine.labs.spelling import figure
from engine.labs.worth.drawing import (
    money,
    money_with_spread,
    profit_chart,
    profit_list,
    scores_chart,
    threshold_of,
)
from engine.labs.worth.ledger import Ledger, Scenario
from engine.labs.worth.profit import alerts_and_hits, expected_gain
from engine.labs.worth.scoring import are_chances

_TRIED = [tenths / 10 for tenths in range(9, -1, -1)]


class AlertsLesson(LabLesson):
    pseudocode = (
        (0, msg("for each threshold:")),
        (1, msg("each alert earns p·g − c")),
        (0, msg("pick the best on the training rows")),
        (0, msg("what if alerts are ignored?")),
        (0, msg("what if a column arrives late?")),
        (1, msg("train again without it")),
        (0, msg("compare with having no model")),
    )

    def __init__(self, ledger: Ledger) -> None:
        self.ledger, self._keys = ledger, list(ledger.scenarios)

    def __len__(self) -> int:
        return len(_TRIED) + len(self._keys) + 1

    def view(self, step: int, picked: int | None) -> View:
        ledger, run, place = self.ledger, self.ledger.runs[0], step - len(_TRIED)
        key = self._keys[place] if 0 <= place < len(self._keys) else "planned"
        scenario, at = ledger.scenarios[key], _TRIED[step] if place < 0 else None
        if at is not None:
            (caption, formula), line = self._tried(at), 1
        elif place < len(self._keys):
            caption, formula, line = self._caption(key), self._sum(scenario), 2 + place
        else:
            caption, formula, line = self._conclusion(), self._sum(scenario), 6
        scores = {"late": run.late, "retrained": run.retrained}.get(key, run.on_time)
        threshold = threshold_of(scenario) if at is None else at
        charts: list[Panel] = [
            profit_list(ledger, place + 1, picked),
            scores_chart(scores[run.held_out], run.outcomes[run.held_out], threshold, _TRIED),
        ]
        main = profit_chart(ledger, max(place + 1, 1), at, _TRIED)
        return View(caption, (line,), formula, main, charts, self.notes(picked))

    def _tried(self, threshold: float) -> tuple[Message, tuple[Message, ...]]:
        counts = [
            alerts_and_hits(run.on_time[run.held_out], run.outcomes[run.held_out], threshold)
            for run in self.ledger.runs
        ]
        alerts, hits = np.mean(counts, axis=0)
        profits = self.ledger.scenarios["planned"].curves[:, round(100 * threshold)]
        caption = msg(
            "From a score of {threshold:.1f} up, 1,000 cases raise {alerts:,.0f} alerts, "
            "{hits:,.0f} of them true: the profit is {profit}.",
            threshold=threshold,
            alerts=alerts,
            hits=hits,
            profit=money_with_spread(profits),
        )
        return caption, self._formula(alerts, hits, 1)

    def _sum(self, scenario: Scenario) -> tuple[Message, ...]:
        return self._formula(scenario.alerts.mean(), scenario.hits.mean(), scenario.heeded)

    def _formula(self, alerts: float, hits: float, heeded: float) -> tuple[Message, ...]:
        prices = self.ledger.prices
        if not alerts:
            return (msg("no alerts, so only the upkeep: {profit}", profit=money(-prices.upkeep)),)
        each = expected_gain(hits / alerts, prices.gain, prices.cost)
        words = figure(each, "z,.1f")
        return (
            msg(
                "p·g − c = {p:.3f} × {g:,.10g} − {c:,.10g} = {each}",
                p=hits / alerts,
                g=prices.gain,
                c=prices.cost,
                each=words,
            ),
            msg(
                "alerts acted on × that − upkeep\n= {n:,.1f} × {each} − {upkeep} ≈ {profit}",
                n=alerts * heeded,
                each=words,
                upkeep=money(prices.upkeep),
                profit=money(alerts * heeded * each - prices.upkeep),
            ),
        )

    def _caption(self, key: str) -> Message:
        ledger, scenario = self.ledger, self.ledger.scenarios[key]
        late = ledger.question.late
        columns = (
            msg("“{name}”", name=late[0][:24])
            if len(late) == 1
            else msg("{n} columns", n=len(late))
        )
        if key == "ignored":
            when = msg("With {share:.0%} of its alerts ignored", share=1 - scenario.heeded)
        elif key == "late":
            when = msg("With {columns} arriving too late", columns=columns)
        elif key == "retrained":
            when = msg("Trained again without {columns}", columns=columns)
        elif scenario.alerts.any():
            when = msg(
                "At the best threshold, {at:.2f}, with {share:.0%} of its alerts false",
                at=threshold_of(scenario),
                share=1 - scenario.hits.sum() / scenario.alerts.sum(),
            )
        else:
            when = msg("At its best, raising no alerts")
        return msg(
            "{when}, the model makes {profit}: it {verdict}.",
            when=when,
            profit=money_with_spread(scenario.profits),
            verdict=ledger.verdict(scenario),
        )

    def _conclusion(self) -> Message:
        ledger, scenarios = self.ledger, self.ledger.scenarios
        late = scenarios.get("late")
        return msg(
            "The model {verdict}: {profit} against {plain} without it; {ignored} with alerts "
            "ignored{late}.",
            verdict=ledger.verdict(scenarios["planned"]),
            profit=money(scenarios["planned"].profits),
            plain=money(ledger.without_model),
            ignored=money(scenarios["ignored"].profits),
            late=msg(", {profit} with a column late", profit=money(late.profits)) if late else "",
        )

    def notes(self, picked: int | None) -> list[Message]:
        ledger, question = self.ledger, self.ledger.question
        if picked == len(self._keys):
            everyone = msg(
                "Acting on all needs no model: {n:,.0f} of 1,000 cases are yes, and all cost c.",
                n=ledger.positives.mean(),
            )
            return [everyone]
        if picked is not None and 0 <= picked < len(self._keys):
            return [
                self._caption(self._keys[picked]),
                *self._sum(ledger.scenarios[self._keys[picked]]),
            ]
        notes = list(question.table.notes)
        if question.late:
            notes.append(msg("Marked as late: {names}.", names=", ".join(question.late)[:80]))
        notes.append(
            msg(
                "p is the share of alerts that are true. A model pays if it beats acting on all "
                "and on none by more than the spread over 5 seeds."
            )
        )
        if question.score:
            notes.append(msg("To try a late column, set Score to “Train a model”."))
            if not are_chances(question.table.columns[question.score]):
                notes.append(msg("Your scores were turned into chances, on the training rows."))
        return notes
