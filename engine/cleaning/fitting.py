"""Runs rules on sheets, and remembers the last run of each, which the next edit usually needs."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import polars as pl

from engine.cleaning.picks import column_like
from engine.cleaning.review import Review, review
from engine.cleaning.rules import FillRule, OutlierRule
from engine.cleaning.sheet import Sheet
from engine.core.errors import StepglassError
from engine.core.memo import Memo
from engine.core.messages import msg
from engine.core.progress import Progress
from engine.core.sources import Source
from engine.imputation import Imputation, impute
from engine.outliers import Outliers, find_outliers
from engine.tables import Table, read_table


class Fitter:
    def __init__(self) -> None:
        self._references = Memo(_read_reference)
        self._scores = Memo(self._score)
        self._reviews = Memo(self._review)
        self._fills = Memo(_fill)

    def review(self, sheet: Sheet, rule: OutlierRule, progress: Progress) -> Review:
        return self._reviews(sheet, rule, progress=progress)

    def fill(self, sheet: Sheet, rule: FillRule, progress: Progress) -> Imputation:
        return self._fills(sheet, rule, progress=progress)

    def scope(self, sheet: Sheet, rule: OutlierRule, progress: Progress) -> dict[str, Any]:
        """The `columns` and `reference` arguments that the rule stands for on this sheet."""
        columns = None if rule.columns is None else own_names(rule.columns, sheet.names)
        if rule.reference is None:
            return {"columns": columns, "reference": None}
        frame = self._references(
            rule.reference, rule.reference.version(), sheet.table, progress=progress
        )
        return {"columns": columns, "reference": frame}

    def _review(self, sheet: Sheet, rule: OutlierRule, progress: Progress) -> Review:
        # Keeping a cell or moving the cut-off changes no score.
        acting = tuple(each for each in sheet.outcomes if each.cells or len(each.dropped))
        scored = sheet if acting == sheet.outcomes else replace(sheet, outcomes=acting)
        odd = self._scores(scored, rule.changed(cutoff=None), progress=progress)
        return review(
            sheet, odd if rule.cutoff is None else odd.with_threshold(rule.cutoff), progress
        )

    def _score(self, sheet: Sheet, rule: OutlierRule, progress: Progress) -> Outliers:
        scope = self.scope(sheet, rule, progress)
        return find_outliers(sheet.live, rule.method, progress=progress, **scope, **rule.settings)


def _read_reference(
    source: Source, _version: object, table: Table, progress: Progress
) -> pl.DataFrame:
    """With the table's gap markers, and its spelling of the names."""
    frame = read_table(source, gaps=table.parameters.gaps, progress=progress).frame
    spelled = {column_like(name, frame.columns): name for name in table.frame.columns}
    return frame.rename({theirs: ours for theirs, ours in spelled.items() if theirs is not None})


def _fill(sheet: Sheet, rule: FillRule, progress: Progress) -> Imputation:
    settings = dict(rule.settings)
    for name, value in rule.settings.items():
        if isinstance(value, Mapping):
            settings[name] = dict(
                zip(own_names(list(value), sheet.names), value.values(), strict=True)
            )
        elif name == "columns":
            settings[name] = own_names(value, sheet.names)
    if rule.method == "by_column" and "rules" not in settings:  # none has been chosen yet
        return impute(sheet.live, "mode", columns=())
    return impute(sheet.live, rule.method, progress=progress, **settings)


def own_names(wanted: Sequence[str], names: Sequence[str]) -> tuple[str, ...]:
    found = []
    for name in wanted:
        if (own := column_like(name, names)) is None:
            raise StepglassError(msg("The table has no column named “{name}”.", name=name))
        found.append(own)
    return tuple(found)
