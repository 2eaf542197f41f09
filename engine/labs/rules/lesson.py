"""The steps: the rule is built, each case is learned from more and more rows, then all compared."""

from collections.abc import Sequence

import numpy as np

from engine.core.messages import Message, joined, msg
from engine.labs.lab import LabLesson
from engine.labs.panels import Panel, Ranking, Row, View
from engine.labs.rules.charts import (
    COLOURS,
    Plane,
    first_rows,
    gain_curves,
    short_names,
    side_by_side,
)
from engine.labs.rules.editing import rule_in_words, words_of
from engine.labs.rules.outputs import outputs_of
from engine.labs.rules.rule import apply_rule
from engine.labs.rules.study import Study
from engine.labs.rules.trial import Trial
from engine.labs.spelling import figure, give_or_take
from engine.labs.spread import mean_and_spread, verdict, with_spread
from engine.tables.modelling.target import Floats

_LETTERS_IN_A_LIST = 6  # a longer test is cut short in the editor
_VERDICTS = {1: msg("it helps"), 0: msg("no clear gain"), -1: msg("it does worse")}


class RulesLesson(LabLesson):
    pseudocode = (
        (0, msg("label the rows by the rule")),
        (0, msg("for a copy, experts, hidden columns:")),
        (1, msg("take the labels; hold a third out")),
        (1, msg("train, and test on that third")),
        (0, msg("keep a model only if it adds something")),
    )

    def __init__(self, study: Study, trials: Sequence[Trial]) -> None:
        """There are fewer than three trials while the rest are still running."""
        self.study, self.trials, self._plane = study, trials, Plane(study)
        self.controls, self._is_whole = study.controls, len(trials) == len(study.cases)
        self.outputs = outputs_of(study, trials) if self._is_whole else ()
        # A case, and how many of its sizes have been trained.
        self._stages = [
            (case, count)
            for case, each in enumerate(trials)
            for count in range(len(each.sizes) + 1)
        ]

    def __len__(self) -> int:
        return len(self.study.rule) + len(self._stages) + self._is_whole

    def training_steps(self, case: int) -> list[int]:
        """Those that show the case's model, trained on more and more rows."""
        stages = enumerate(self._stages, len(self.study.rule))
        return [step for step, (own, count) in stages if own == case and count]

    def view(self, step: int, picked: int | None) -> View:
        picked = picked if picked is not None and 0 <= picked < len(self.study.table) else None
        if (stage := step - len(self.study.rule)) < 0:
            return self._building(step, picked)
        if stage < len(self._stages):
            return self._learning(*self._stages[stage], picked)
        return self._compared(picked)

    def _building(self, step: int, picked: int | None) -> View:
        table, rule = self.study.table, self.study.rule
        said = apply_rule(rule[: step + 1], table.columns)
        holds = [each.holds(table.columns[each.column]).mean() for each in rule]
        texts = [f"{each.column} {words_of(table, each)}" for each in rule]
        caption = msg(
            "With condition {n}, {text}, the rule says yes to {yes:,} of {rows:,} rows.",
            n=step + 1,
            text=texts[step],
            yes=said.sum(),
            rows=len(table),
        )
        formula = msg(
            "this condition alone: {own:.0%}\nthe rule so far: {all:.0%}",
            own=holds[step],
            all=said.mean(),
        )
        rows = [
            Row(text, figure(share, ".0%"), "candidate", share, place > step)
            for place, (text, share) in enumerate(zip(texts, holds, strict=True))
        ]
        main = self._plane.chart(
            msg("What the rule says"), np.arange(len(table)), said, None, picked
        )
        charts: list[Panel] = [
            Ranking(msg("Where each condition holds"), rows, step),
            first_rows(self.study, step + 1),
        ]
        return View(caption, (0,), (formula,), main, charts, self._notes(picked))

    def _learning(self, place: int, count: int, picked: int | None) -> View:
        case, trial = self.study.cases[place], self.trials[place]
        labels, stand_in = case.labels[trial.held_out] == 1, case.stand_ins[trial.stand_in_place][0]
        without = msg("{way}: {share}", way=stand_in, share=with_spread(trial.stand_in, True))
        if count:
            runs, wrong = trial.model[:, count - 1], trial.answers[count - 1] != labels
            caption = msg(
                "{case}: trained on {n:,} rows, the model agrees with {source} on {share:.1%} of "
                "held-out rows.",
                case=case.name,
                n=trial.sizes[count - 1],
                source=case.source,
                share=runs.mean(),
            )
            gain = msg(
                "gain = {model:.1f} − {without:.1f} = {gain} points",
                model=100 * runs.mean(),
                without=100 * trial.stand_in.mean(),
                gain=_points(runs - trial.stand_in),
            )
            formula = gain, without
        else:
            wrong = None
            caption = msg(
                "{case}: the labels come from {source}, and the model sees {n} of {all} columns.",
                case=case.name,
                source=case.source,
                n=len(case.inputs),
                all=len(self.study.names),
            )
            formula = msg("{n:,} rows are held out", n=len(labels)), without
        title = msg("Held-out rows, labelled by {source}", source=case.source)
        main = self._plane.chart(title, trial.held_out, labels, wrong, picked)
        shown = [len(each.sizes) for each in self.trials[:place]] + [count]
        charts: list[Panel] = [
            self._verdicts(place + (count == len(trial.sizes))),
            gain_curves(self.study, self.trials, shown),
        ]
        return View(caption, (1, 3 if count else 2), formula, main, charts, self._notes(picked))

    def _compared(self, picked: int | None) -> View:
        copy, experts, hidden = (100 * each.gains.mean() for each in self.trials)
        caption = msg(
            "A model adds {copy} points as a copy of the rule, {experts} on {whose} labels, "
            "and {hidden} with columns hidden.",
            copy=_signed(copy),
            experts=_signed(experts),
            whose=msg("simulated experts’") if self.study.is_simulated else msg("experts’"),
            hidden=_signed(hidden),
        )
        formula = tuple(
            msg(
                "{name}: {model:.1f} − {without:.1f}, {verdict}",
                name=name,
                model=100 * trial.model[:, -1].mean(),
                without=100 * trial.stand_in.mean(),
                verdict=_VERDICTS[verdict(trial.gains)],
            )
            for name, trial in zip(short_names(self.study), self.trials, strict=True)
        )
        ends = [
            case if count == len(self.trials[case].sizes) else np.nan
            for case, count in self._stages
        ]
        main = side_by_side(self.study, self.trials, [np.nan] * len(self.study.rule) + ends)
        curves = gain_curves(self.study, self.trials, [len(each.sizes) for each in self.trials])
        return View(caption, (4,), formula, main, [self._verdicts(3), curves], self._notes(picked))

    def _verdicts(self, known: int) -> Ranking:
        most, rows = max(0.01, *(each.gains.mean() for each in self.trials)), []
        for place, (case, colour) in enumerate(zip(self.study.cases, COLOURS, strict=True)):
            if place < known:
                gains = self.trials[place].gains
                rows.append(Row(case.name, _points(gains), colour, max(gains.mean(), 0) / most))
            else:
                rows.append(Row(case.name, "…", colour, 0, is_muted=True))
        return Ranking(msg("The model’s gain, in points"), rows)

    def _notes(self, picked: int | None) -> list[Message]:
        study = self.study
        if picked is not None:
            return [self._about_row(picked)]
        notes = list(study.table.notes)
        if any(len(words_of(study.table, each)) > _LETTERS_IN_A_LIST for each in study.rule):
            notes.append(msg("Yes if {rule}.", rule=rule_in_words(study.table, study.rule)))
        if len(np.unique(study.cases[0].labels)) == 1:
            notes.append(msg("The rule says the same for every row. Change a condition."))
        if not any(each.column in study.hidden for each in study.rule):
            notes.append(msg("No column of the rule is hidden, so the third case is a copy too."))
        else:
            notes.append(
                msg("Hidden in the third case: {names}.", names=", ".join(study.hidden)[:80])
            )
        if study.is_simulated:
            notes.append(msg("The experts are simulated: they weigh more columns than the rule."))
        return [joined(notes)]

    def _about_row(self, row: int) -> Message:
        table = self.study.table
        lines = [msg("Row {n:,}", n=table.file_rows[row])]
        for each in self.study.rule:
            value = table.columns[each.column][[row]]
            lines.append(
                msg(
                    "{column} is {value}. {test}? {answer}",
                    column=each.column,
                    value=table.words(each.column, value[0]),
                    test=words_of(table, each),
                    answer=_said(each.holds(value)[0]),
                )
            )
        for case, trial in zip(self.study.cases, self.trials, strict=False):
            found = np.flatnonzero(trial.held_out == row)
            lines.append(
                msg(
                    "{case}: {label}, model {answer}",
                    case=case.name,
                    label=_said(case.labels[row]),
                    answer=_said(trial.answers[-1, found[0]]) if len(found) else msg("not tested"),
                )
            )
        return joined(lines)


def _said(label: float) -> Message:
    return msg("no label") if np.isnan(label) else msg("yes") if label else msg("no")


def _signed(points: float) -> str:
    return figure(points, "+z.1f")


def _points(gains: Floats) -> str:
    mean, spread = mean_and_spread(gains)
    return give_or_take(_signed(100 * mean), figure(100 * spread, ".1f"))
