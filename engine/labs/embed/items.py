"""Item vectors: from a table of items, or else from the earlier part of the log."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.labs.controls import Choice, Columns, Control
from engine.labs.directions import main_directions
from engine.labs.embed.log import Log, as_names, name_columns
from engine.labs.embed.vectors import Floats, unit_length
from engine.labs.lab import Given
from engine.tables.matrix import to_matrix
from engine.tables.roles import Role, role_of

MOST_SIZE, LEARNED_SIZE, _MOST_COLUMNS, _MOST_LABELS = 48, 16, 1024, 20
_TITLE = re.compile("^(title|name|название)$", re.I)


@dataclass(frozen=True, eq=False)
class Catalogue:
    names: pl.Series  # as the log calls the items
    titles: pl.Series
    columns: pl.DataFrame
    controls: Sequence[Control]

    def of(self, log: Log) -> tuple[Floats, list[str]]:
        """The vectors and titles, in the log's order."""
        places = {name: place for place, name in enumerate(self.names)}
        rows = [places[name] for name in log.item_names]
        return table_vectors(self.columns[rows]), self.titles[rows].to_list()


def read_catalogue(frame: pl.DataFrame, used: pl.Series, given: Given) -> Catalogue:
    """The items' ID is in the column that holds most of those that the log has `used`."""
    known = used.drop_nulls().unique()
    options = [name for name in name_columns(frame) if not _has_fractions(frame[name])]
    matches = {name: known.is_in(as_names(frame[name]).implode()).sum() for name in options}
    if not (keys := [name for name in options if matches[name]]):
        raise StepglassError(
            msg("No column of the item table holds the log’s items. Both must use the same IDs.")
        )
    key = given.choice("key", keys, max(keys, key=lambda name: matches[name]))
    frame = frame.filter(frame[key].is_not_null() & frame[key].is_first_distinct())
    usable = [
        each.name
        for each in frame.drop(key)
        if not _TITLE.match(each.name)
        and (_has_fractions(each) or role_of(each) in (Role.NUMBER, Role.CATEGORY))
    ]
    if not usable:
        raise StepglassError(msg("The item table needs numbers or categories beside the IDs."))
    columns, names = given.columns("columns", usable, usable) or usable, as_names(frame[key])
    title = next(filter(_TITLE.match, name_columns(frame)), key)
    controls: list[Control] = [Choice("key", msg("Item ID"), keys, key)] if len(keys) > 1 else []
    controls.append(Columns("columns", msg("Item columns"), usable, columns))
    titles = as_names(frame[title]).fill_null(names)
    return Catalogue(names, titles, frame.select(columns), controls)


def _has_fractions(column: pl.Series) -> bool:
    return column.dtype.is_float() and bool((column.head(20).drop_nans() % 1 > 0).any())


def table_vectors(frame: pl.DataFrame) -> Floats:
    """Numbers are standardised, a category gives a column a label, and a gap is average."""
    matrix, parts = to_matrix(frame, frame.columns), []
    for column, is_category in zip(matrix.values.T, matrix.is_category, strict=True):
        known = np.abs(column) < 1e100
        if not known.any() or np.ptp(column[known]) == 0:
            continue
        if is_category:
            commonest = np.argsort(-np.bincount(column[known].astype(int)), kind="stable")
            part = 1.0 * (column[:, None] == commonest[:_MOST_LABELS])
        else:
            part = column[:, None] / (column[known].std() or 1)
        parts.append(np.where(known[:, None], part - part[known].mean(axis=0), 0))
    if not parts:
        raise StepglassError(msg("The chosen columns are the same for every item. Choose others."))
    vectors = np.hstack(parts)
    if vectors.shape[1] > _MOST_COLUMNS:
        raise StepglassError(
            msg("The items have more than {n:,} columns and labels. Use fewer.", n=_MOST_COLUMNS)
        )
    if vectors.shape[1] > MOST_SIZE:
        vectors = vectors @ main_directions(vectors, MOST_SIZE)
    return unit_length(vectors)


def learned_vectors(log: Log) -> Floats:
    """Items that the same users chose lie close together (SVD). Later choices play no part."""
    from scipy.sparse import csr_array
    from sklearn.utils.extmath import randomized_svd

    users, items = log.users[~log.later], log.items[~log.later]
    chosen = csr_array((np.ones(len(users)), (users, items)), shape=log.shape)
    _, strengths, directions = randomized_svd(chosen, min(LEARNED_SIZE, *log.shape), random_state=0)
    vectors, is_used = unit_length(directions.T * strengths), np.unique(items)
    # What all items share says nothing of taste. One that nobody chose stays at the centre.
    vectors[is_used] = unit_length(vectors[is_used] - vectors[is_used].mean(axis=0))
    return vectors
