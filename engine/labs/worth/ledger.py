"""The held-out profit of a model's alerts: as planned, and when things go wrong."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.core.messages import Message, msg
from engine.labs.spread import verdict
from engine.labs.worth.profit import (
    Prices,
    alerts_and_hits,
    best_threshold,
    profit_at,
    profit_of_everyone,
)
from engine.labs.worth.questions import Question
from engine.labs.worth.scoring import Scored
from engine.tables.modelling.target import Floats

THRESHOLDS = np.arange(101) / 100
_VERDICTS = {1: msg("pays"), 0: msg("does not clearly pay"), -1: msg("does not pay")}


@dataclass(frozen=True, eq=False)
class Scenario:
    """Each array has a row, or a number, for each seed."""

    name: Message
    colour: str
    heeded: float
    curves: Floats  # the profit at each of THRESHOLDS
    thresholds: Floats  # chosen on the training rows
    profits: Floats  # at those
    alerts: Floats
    hits: Floats


@dataclass(frozen=True, eq=False)
class Ledger:
    question: Question
    prices: Prices
    runs: Sequence[Scored]
    scenarios: dict[str, Scenario]  # planned and ignored; late and retrained if a column is late
    everyone: Floats  # the profit of acting on every case

    @property
    def without_model(self) -> Floats:
        """The better of acting on all and acting on none."""
        return self.everyone if self.everyone.mean() > 0 else np.zeros_like(self.everyone)

    @property
    def positives(self) -> Floats:
        return np.array([1000 * run.outcomes[run.held_out].mean() for run in self.runs])

    def pays(self, scenario: Scenario) -> int:
        return verdict(scenario.profits - self.without_model)

    def verdict(self, scenario: Scenario) -> Message:
        return _VERDICTS[self.pays(scenario)]


def ledger_of(question: Question, runs: Sequence[Scored], prices: Prices, ignored: float) -> Ledger:
    def scenario(
        name: Message, colour: str, planned: list[Floats], used: list[Floats], heeded: float = 1
    ) -> Scenario:
        """The threshold is set on the scores as `planned`, and meets those that are `used`."""
        parts = []
        for run, plan, use in zip(runs, planned, used, strict=True):
            threshold = best_threshold(plan[run.training], run.outcomes[run.training], prices)
            held_out = use[run.held_out], run.outcomes[run.held_out]
            curve = profit_at(*held_out, THRESHOLDS, prices, heeded)
            profit = profit_at(*held_out, threshold, prices, heeded)
            parts.append((curve, threshold, profit, *alerts_and_hits(*held_out, threshold)))
        return Scenario(name, colour, heeded, *map(np.array, zip(*parts, strict=True)))

    on_time, again = [run.on_time for run in runs], [run.retrained for run in runs]
    scenarios = {
        "planned": scenario(msg("As planned"), "candidate", on_time, on_time),
        "ignored": scenario(msg("Alerts ignored"), "gap", on_time, on_time, 1 - ignored),
    }
    if question.late:
        late = [run.late for run in runs]
        scenarios["late"] = scenario(msg("Column late"), "rejected", on_time, late)
        scenarios["retrained"] = scenario(msg("Retrained"), "text", again, again)
    everyone = [profit_of_everyone(run.outcomes[run.held_out], prices) for run in runs]
    return Ledger(question, prices, runs, scenarios, np.array(everyone))
