"""The comparison, and each row's labels, as tables."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from engine.core.messages import msg
from engine.labs.lab import Output, table_output
from engine.labs.rules.editing import rule_in_words
from engine.labs.rules.study import Study
from engine.labs.rules.trial import Trial


def outputs_of(study: Study, trials: Sequence[Trial]) -> list[Output]:
    def comparison() -> pl.DataFrame:
        return pl.DataFrame(
            {
                "case": str(case.name),
                "run": run + 1,
                "training_rows": size,
                "model": trial.model[run, place],
                "without_model": trial.stand_in[run],
                "rule": rule_in_words(study.table, study.rule),
                "hidden": ", ".join(name for name in study.names if name not in case.inputs),
            }
            for case, trial in zip(study.cases, trials, strict=True)
            for run in range(len(trial.model))
            for place, size in enumerate(trial.sizes)
        )

    def labels() -> pl.DataFrame:
        experts = "simulated_experts" if study.is_simulated else "experts"
        columns = {"rule": study.cases[0].labels, experts: study.cases[1].labels}
        for name, trial in zip(("copy", experts, "hidden"), trials, strict=True):
            answers = columns[f"model_{name}"] = np.full(len(study.table), np.nan)
            answers[trial.held_out] = trial.answers[-1]
        frame = pl.DataFrame({"row": study.table.file_rows, **columns})
        return frame.fill_nan(None).cast(pl.Int64)

    return [
        table_output(msg("The three cases…"), "three-cases.csv", comparison),
        table_output(msg("Labels and answers…"), "labels.csv", labels),
    ]
