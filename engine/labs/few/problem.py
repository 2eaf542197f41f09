"""The sample or the user's table, as columns, labels and a split for each seed."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from engine.core.errors import StepglassError
from engine.core.messages import Message, msg, tr
from engine.core.progress import Progress
from engine.labs.controls import Choice, Columns, Control
from engine.labs.few.methods import Labels, Split, split_rows
from engine.labs.few.sample import machines
from engine.labs.few.settings import FewSettings
from engine.labs.lab import Given
from engine.labs.network import Array
from engine.labs.numbers import Rows, as_data, encoded, left_out, tamed
from engine.tables.modelling.data import Data
from engine.tables.modelling.target import read_target

MOST_ROWS, MOST_COLUMNS, FEWEST_OF_A_CLASS = 4000, 500, 4
_MOST_CLASSES = 100


@dataclass(frozen=True, eq=False)
class Problem:
    inputs: Array  # (seeds, rows, columns), standardised by each seed's training rows
    labels: Labels
    splits: list[Split]
    file_rows: Rows
    positive: str
    controls: list[Control]
    notes: list[Message]

    def name_of(self, is_positive: object) -> Message:
        return msg("positive ({name})", name=self.positive) if is_positive else msg("negative")


def problem_of(given: Given, settings: FewSettings, progress: Progress) -> Problem:
    data = given.table("table", progress) or as_data(machines())
    if len(data.usable) < 2:
        raise StepglassError(
            msg("This lab needs two columns of numbers or categories: a target and an input.")
        )
    target = given.choice("target", data.usable, _usual_target(data))
    others = [name for name in data.usable if name != target]
    chosen = given.columns("inputs", others, others)
    classes, codes = _classes_of(data.frame[target])
    counts = np.bincount(codes[codes >= 0], minlength=len(classes))
    enough = np.minimum(counts, counts.sum() - counts) >= FEWEST_OF_A_CLASS
    options = [classes[each] for each in np.argsort(counts, kind="stable") if enough[each]]
    if not options:
        raise StepglassError(
            msg(
                "“{name}” needs at least {n} rows of one class and {n} of the others. "
                "Choose another target, or a longer table.",
                name=target,
                n=FEWEST_OF_A_CLASS,
            )
        )
    options = options[-_MOST_CLASSES:]
    positive = given.choice("positive", options, options[0])
    code, rng = classes.index(positive), np.random.default_rng(settings.seed)
    # Past the limit it is the larger class that gives way; the AUC does not depend on their ratio.
    small, large = sorted(
        (np.flatnonzero(codes == code), np.flatnonzero((codes != code) & (codes >= 0))), key=len
    )
    small = rng.permutation(small)[: MOST_ROWS // 2]
    rows = np.sort(np.concatenate([small, rng.permutation(large)[: MOST_ROWS - len(small)]]))
    values, _ = encoded(data.frame[rows], chosen, MOST_COLUMNS, progress)
    labels = codes[rows] == code
    splits = [
        split_rows(labels, settings.positives, settings.negatives, each)
        for each in rng.spawn(settings.repeats)
    ]
    values = np.column_stack([values, rng.normal(size=(len(rows), settings.noise))])
    inputs = np.empty((len(splits), *values.shape), np.float32)
    for seed, split in enumerate(splits):
        progress.check()
        inputs[seed] = tamed(values, values[split.training])
    controls: list[Control] = [
        Choice("target", msg("Target"), data.usable, target),
        Choice("positive", msg("Positive"), options, positive),
        Columns("inputs", msg("Inputs"), others, chosen),
    ]
    notes = [_sizes(labels, splits[0]), *left_out(len(rows), data.frame.height), *data.notes]
    file_rows = data.file_rows.to_numpy()[rows]
    return Problem(inputs, labels, splits, file_rows, positive, controls, notes)


def _usual_target(data: Data) -> str:
    """One with a class to learn; at best with two values, then the usual guess, then the last."""

    def merit(name: str) -> tuple[bool, bool, bool]:
        column = data.frame[name].drop_nulls()
        commonest = column.unique_counts().to_numpy().max(initial=0)
        has_class = commonest >= FEWEST_OF_A_CLASS or column.dtype.is_numeric()
        is_fit = bool(has_class and len(column) - commonest >= FEWEST_OF_A_CLASS)
        return is_fit, column.n_unique() == 2, name == usual

    usual = data.usual_target
    return max(reversed(data.usable), key=merit)


def _classes_of(column: pl.Series) -> tuple[tuple[str, ...], Rows]:
    """A gap is −1. A number becomes two classes: its highest tenth, and the rest."""
    classes, values = read_target(column, None)
    known = np.isfinite(values)
    if classes is None:
        highest = np.sort(values[known])[::-1]
        cut = highest[min(max(len(highest) // 10, FEWEST_OF_A_CLASS), len(highest)) - 1]
        cut = cut if cut > highest[-1] else highest[max(0, (highest > cut).sum() - 1)]
        classes = tr("under {cut:.6g}", cut=cut), tr("{cut:.6g} or more", cut=cut)
        values = (values >= cut).astype(float)
    return classes, np.where(known, values, -1).astype(np.intp)


def _sizes(labels: Labels, split: Split) -> Message:
    return msg(
        "It learns from {positives:,} positives and {negatives:,} negatives. "
        "{held:,} rows, {held_positives:,} of them positive, are held out.",
        positives=labels[split.labelled].sum(),
        negatives=(~labels[split.labelled]).sum(),
        held=len(split.held_out),
        held_positives=labels[split.held_out].sum(),
    )
