"""Opens a table: from bytes to a grid of cells, to the rows of data, to typed columns."""

import os
from collections.abc import Mapping
from copy import deepcopy

import polars as pl

from engine.core.messages import counted, msg
from engine.core.progress import Progress
from engine.core.sources import Source, as_source
from engine.core.threads import run_pieces
from engine.tables.body import Body, cut_body
from engine.tables.columns import Column, judge_column
from engine.tables.delimited import TextGrid
from engine.tables.findings import TOTAL, Findings
from engine.tables.footer import ends_in_sums
from engine.tables.formats import no_cells, open_grid
from engine.tables.grid import Declared, Grid
from engine.tables.header import Header, find_header
from engine.tables.names import column_names, require_columns
from engine.tables.parameters import ReadParameters, listed
from engine.tables.plain import Plain, plain_kind
from engine.tables.table import Table
from engine.tables.values import settle_values


def read_table(
    path: str | os.PathLike[str] | Source,
    sheet: str | int | None = None,
    *,
    progress: Progress | None = None,
    **settings: object,
) -> Table:
    """The keyword arguments are the fields of `ReadParameters`."""
    given = ReadParameters.checked({"sheet": sheet, **settings})
    source, progress, opening = as_source(path), progress or Progress(), Findings()
    progress.begin(msg("Reading “{name}”", name=source.name))
    grid = open_grid(source, given, opening, progress)
    if not grid.head.width:
        raise no_cells(source.name)
    progress.check()
    header = find_header(grid, given, opening)
    plain = _plain_columns(grid, header, given)
    progress.check()
    separator = grid.dialect.separator if grid.dialect else ""
    while True:
        findings = deepcopy(opening)
        tidy = grid.names is not None
        body = cut_body(grid.pieces(plain, progress), header, given.last_row, tidy, findings)
        names = column_names(_written_names(body, header, tidy), findings)
        if not names:
            raise no_cells(source.name)
        columns = _judged(body, names, header, grid, given, progress)
        progress.check()
        frame, strays, spellings = settle_values(body, names, columns, given, separator, findings)
        # A column that turns out to be text, or to have the other decimal mark, is read again.
        confirmed = {
            at: each
            for at, each in plain.items()
            if at in names
            and columns[names[at]].numbers
            and each.decimal in (None, spellings[names[at]].decimal)
        }
        if confirmed == plain:
            break
        plain = confirmed
    _report_short_rows(grid, body, findings)
    rows = body.rows
    if given.last_row is None and not tidy and ends_in_sums(frame):
        findings.put_aside(rows[-1], rows[-1], TOTAL)
        frame, rows = frame.head(-1), rows.head(-1)
    last = rows[-1] if len(rows) else header.first_row
    findings.assume("last_row", last, msg("The data end in row {row:,}.", row=last))
    return Table(
        frame,
        given,
        tuple(findings.assumptions),
        tuple(findings.questions),
        tuple(sorted(findings.set_aside, key=lambda each: each.first)),
        tuple(findings.problems),
        strays,
        grid,
        rows,
        tuple(names),
        spellings,
        header.rows,
    )


def _plain_columns(grid: Grid, header: Header, given: ReadParameters) -> dict[int, Plain]:
    if not isinstance(grid, TextGrid) or grid.head_bytes == len(grid.text):
        return {}
    start = grid.head[header.first_row - 1 : given.last_row]
    kinds = {
        place: plain_kind(cells, given, grid.dialect.separator) for place, cells in enumerate(start)
    }
    return {place: kind for place, kind in kinds.items() if kind}


def _written_names(body: Body, header: Header, tidy: bool) -> dict[int, str]:
    """By place, leaving out columns with neither a name nor a cell."""
    written = dict(enumerate(header.names))
    names = {place: written.get(place, "") for place in range(len(body.columns))}
    return {
        place: name
        for place, name in names.items()
        if tidy or name.strip(",;") or any(map(_holds_cells, body.columns[place]))
    }


def _holds_cells(piece: pl.Series) -> bool:
    return bool(piece.str.contains(r"[^\s,;]").any() if piece.dtype == pl.String else piece.count())


def _judged(
    body: Body,
    names: Mapping[int, str],
    header: Header,
    grid: Grid,
    given: ReadParameters,
    progress: Progress,
) -> dict[str, Column]:
    as_text, as_numbers = listed(given.text_columns), listed(given.number_columns)
    require_columns(as_text + as_numbers, list(names.values()))
    declared: dict[int, Declared | None] = dict(enumerate(header.declared))

    def judge(place: int) -> Column:
        name = names[place]
        pieces = body.columns[place]
        texts = [piece for piece in pieces if piece.dtype == pl.String]
        written = pl.concat(texts or [pl.Series(dtype=pl.String)])
        parsed = sum(piece.count() for piece in pieces if piece.dtype != pl.String)
        kind = (
            "text" if name in as_text else "number" if name in as_numbers else declared.get(place)
        )
        # Where a format has its own way to write a gap, "NA" is a word like any other.
        literal = name in as_text or (grid.names is not None and kind == "text")
        rules = given.changed(usual_gaps=False) if literal else given
        stored_with_point = grid.dialect is None and place not in grid.typed_as_text
        return judge_column(written, parsed, kind, rules, stored_with_point)

    return dict(zip(names.values(), run_pieces(judge, list(names), progress), strict=True))


def _report_short_rows(grid: Grid, body: Body, findings: Findings) -> None:
    first_rows = body.rows.head(grid.head.height)
    short = first_rows.filter(first_rows.is_in(list(grid.short_rows)))
    if len(short):
        findings.problems.append(
            counted(
                "Row {row:,} has fewer cells than the others. Check that none has shifted.",
                "{n:,} rows, from row {row:,}, have fewer cells than the others. "
                "Check that none has shifted.",
                n=len(short),
                row=short[0],
            )
        )
