"""Applies a tree to a new table, and saves that table with the predictions."""

from pathlib import Path

import numpy as np
import polars as pl

from engine.core.errors import StepglassError
from engine.core.messages import Message, counted
from engine.core.progress import Progress
from engine.core.sources import Source
from engine.tables import Table, read_table
from engine.tables.findings import some
from engine.tables.matrix import Matrix, to_matrix_like
from engine.tables.modelling.new_rows import Guesses, column_named, of_kind, save_predictions
from engine.trees.routing import row_batches
from engine.trees.tree import Mask, Tree
from engine.trees.walking import leaves, likeliest_classes, predict, visible


def predict_table(
    tree: Tree, closed: Mask | None, source: Source, path: Path, progress: Progress | None = None
) -> tuple[Message, ...]:
    """Replaces whatever is at `path`, unless it is the source. Gives the notes for the user."""
    problem, progress = tree.problem, progress or Progress()

    def guess(table: Table) -> Guesses:
        inputs = _inputs(tree, closed, table)
        found = np.empty((table.frame.height, tree.value.shape[1]))
        for batch in row_batches(tree, len(found)):
            progress.advance(batch.start, len(found))
            found[batch] = predict(tree, inputs.values[batch], closed)
        notes = [*_unseen_labels(tree, inputs), *_gaps_asked_about(tree, closed, inputs)]
        if problem.classes is None:
            return Guesses(found[:, 0], None, notes)
        return Guesses(likeliest_classes(found), found.max(axis=1), notes)

    model = problem.target, problem.classes, problem.inputs.names
    return save_predictions(source, path, model, guess, progress)


def check_new_table(tree: Tree, closed: Mask | None, source: Source, progress: Progress) -> None:
    """Refuses a table that lacks a column that the tree asks about."""
    _inputs(tree, closed, read_table(source, progress=progress))


def _inputs(tree: Tree, closed: Mask | None, table: Table) -> Matrix:
    """Columns that the pruned tree does not ask about are all gaps, and need not be there."""
    model = tree.problem.inputs
    columns = [pl.repeat(None, table.frame.height, dtype=pl.Float64, eager=True)] * len(model.names)
    missing = []
    for place in _asked_columns(tree, closed):
        if (column := column_named(table.frame, model.names[place], model.names)) is None:
            missing.append(model.names[place])
        else:
            columns[place] = of_kind(column, model.categories[place], table.written)
    if missing:
        raise StepglassError(
            counted(
                "The tree asks about {names}, but the new table has no such column. It has {has}.",
                "The tree asks about {names}, but the new table has no such columns. It has {has}.",
                n=len(missing),
                names=some(missing),
                has=some(table.frame.columns, 12),
            )
        )
    return to_matrix_like(pl.DataFrame([*map(pl.Series.alias, columns, model.names)]), model)


def _asked_columns(tree: Tree, closed: Mask | None) -> list[int]:
    return list(map(int, np.unique(tree.column[visible(tree, closed) & ~leaves(tree, closed)])))


def _gaps_asked_about(tree: Tree, closed: Mask | None, new: Matrix) -> list[Message]:
    asked = _asked_columns(tree, closed)
    gaps = np.isnan(new.values[:, asked])
    if not gaps.any():
        return []
    return [
        counted(
            "{n:,} row has a gap in {names}, which the tree asks about. Trust its prediction less.",
            "{n:,} rows have gaps in {names}, which the tree asks about. Trust their predictions "
            "less.",
            int(gaps.any(axis=1).sum()),
            names=some([new.names[asked[at]] for at in np.flatnonzero(gaps.any(axis=0))]),
        )
    ]


def _unseen_labels(tree: Tree, new: Matrix) -> list[Message]:
    model, notes = tree.problem.inputs, []
    for place, labels in enumerate(new.categories):
        if labels is None:
            continue
        codes = new.values[:, place]
        unseen = codes[~np.isnan(codes) & ~np.isin(codes, model.values[tree.rows, place])]
        if len(unseen):
            examples = labels.gather(np.unique(unseen).astype(np.int64)).cast(pl.String)
            notes.append(
                counted(
                    "In “{name}”, {n:,} row has a label that the tree never saw, "
                    "and takes for a gap: {labels}.",
                    "In “{name}”, {n:,} rows have labels that the tree never saw, "
                    "and takes for gaps: {labels}.",
                    n=len(unseen),
                    name=model.names[place],
                    labels=some(examples.to_list()),
                )
            )
    return notes
