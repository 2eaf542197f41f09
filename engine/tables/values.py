"""Turns the columns of a table's body into numbers, dates and text."""

from collections.abc import Mapping

import polars as pl

from engine.core.messages import counted, msg
from engine.tables.body import Body
from engine.tables.columns import Column
from engine.tables.findings import Findings, some
from engine.tables.numbers import read_numbers
from engine.tables.parameters import ReadParameters, listed
from engine.tables.spelling import Spelling, settle_marks, settle_orders

_EXAMPLES = 200
_STRAYS = pl.Schema({"column": pl.String, "index": pl.UInt32, "row": pl.UInt32, "text": pl.String})


def settle_values(
    body: Body,
    names: Mapping[int, str],
    columns: Mapping[str, Column],
    given: ReadParameters,
    separator: str,
    findings: Findings,
) -> tuple[pl.DataFrame, pl.DataFrame, dict[str, Spelling]]:
    """The table, its stray cells, and how each column is spelled."""
    numbers = {name: each.numbers for name, each in columns.items() if each.numbers}
    dates = {name: (each.cells, each.dates) for name, each in columns.items() if each.dates}
    marks = settle_marks(numbers, given.decimal, separator, findings)
    orders = settle_orders(dates, given.date_order, findings)
    read = {name: numbers[name].with_mark(mark) for name, mark in marks.items()}
    read |= {name: columns[name].dates[order] for name, order in orders.items()}
    markers: list[str] = []
    spellings = {}
    series, strays = [], [pl.DataFrame(schema=_STRAYS)]
    for place, name in names.items():
        pieces, cells = body.columns[place], columns[name].cells
        values = read.get(name, cells)
        if values.null_count() > cells.null_count():
            strays.append(_strays(name, pieces, cells, values, body.rows))
            _report_strays(name, strays[-1], findings)
        met = list(columns[name].markers)
        series.append(without_own_gaps(_joined(pieces, values), given, met).alias(name))
        markers += met
        spellings[name] = Spelling(
            marks.get(name, Spelling.decimal),
            orders.get(name) or given.date_order or Spelling.date_order,
            next(iter(met), ""),
            numbers[name].units if name in numbers else (),
            _examples(cells, values) if name in read else (),
            columns[name].is_code,
        )
    if markers:
        markers = list(dict.fromkeys(markers))
        own = all(marker in listed(given.gaps) for marker in markers)
        message = msg("Read as gaps: {markers}.", markers=some(markers, 12))
        findings.assume("gaps" if own else "usual_gaps", given.gaps if own else True, message)
    _report_kinds(columns, findings)
    return pl.DataFrame(series), pl.concat(strays), spellings


def _examples(cells: pl.Series, values: pl.Series) -> tuple[str, ...]:
    read = cells.filter(values.is_not_null()) if values.has_nulls() else cells
    return tuple(read.gather_every(max(1, len(read) // _EXAMPLES)))


def _joined(pieces: list[pl.Series], values: pl.Series) -> pl.Series:
    """Puts the values that were read from text among those that came parsed."""
    parts, done = [], 0
    for piece in pieces:
        if piece.dtype == pl.String:
            parts.append(values.slice(done, len(piece)))
            done += len(piece)
        else:
            parts.append(piece)
    if len({part.dtype for part in parts}) > 1:
        parts = [part.cast(pl.Float64) for part in parts]
    return pl.concat(parts, rechunk=False)


def without_own_gaps(values: pl.Series, given: ReadParameters, met: list[str]) -> pl.Series:
    """A marker of -200 also means -200.0 and -200,0."""
    if given.gaps is None or not values.dtype.is_numeric():
        return values
    markers = read_numbers(pl.Series(listed(given.gaps), dtype=pl.String), stored_with_point=False)
    for marker, number in zip(
        markers.cells, markers.preferring(given.decimal or "point"), strict=True
    ):
        if number is not None and (found := (values == number).fill_null(False)).any():
            values = values.set(found, None)
            met.append(marker)
    return values


def _strays(
    name: str, pieces: list[pl.Series], cells: pl.Series, values: pl.Series, rows: pl.Series
) -> pl.DataFrame:
    as_text = pl.concat(
        [pl.repeat(each.dtype == pl.String, len(each), eager=True) for each in pieces]
    )
    lost = values.is_null() & cells.is_not_null()
    indices = as_text.arg_true().filter(lost)
    found = {"index": indices, "row": rows.gather(indices), "text": cells.filter(lost)}
    return pl.DataFrame(found).select(pl.lit(name).alias("column"), pl.all()).cast(_STRAYS)


def _report_strays(name: str, strays: pl.DataFrame, findings: Findings) -> None:
    examples = ", ".join(
        str(msg("“{text}” in row {row:,}", text=text[:40], row=row))
        for row, text in strays.head(5).select("row", "text").rows()
    )
    findings.problems.append(
        counted(
            "{n:,} cell of “{name}” does not fit its column and is shown as a gap: {examples}. "
            "Mend it, or name it as a gap marker.",
            "{n:,} cells of “{name}” do not fit their column and are shown as gaps, such as "
            "{examples}. Mend them, name them as gap markers, or keep the column as text.",
            n=strays.height,
            name=name,
            examples=examples,
        )
    )


def _report_kinds(columns: Mapping[str, Column], findings: Findings) -> None:
    if codes := [name for name, column in columns.items() if column.is_code]:
        message = msg("Codes or long IDs, kept as text: {names}.", names=some(codes))
        findings.assume("number_columns", (), message)
    if mixed := [name for name, column in columns.items() if column.is_mixed]:
        findings.problems.append(
            msg(
                "Numbers mixed with much else are kept as text in {names}. "
                "Name your gap markers, or read these columns as numbers.",
                names=some(mixed),
            )
        )
    for name, column in columns.items():
        units = list(column.numbers.units) if column.numbers else []
        if len(units) > 1:
            findings.problems.append(
                msg(
                    "“{name}” mixes {units}. The amounts were not converted; check them.",
                    name=name,
                    units=some(units),
                )
            )
        elif units:
            message = msg("The numbers of “{name}” are in {unit}.", name=name, unit=units[0])
            findings.assume("text_columns", (), message)
