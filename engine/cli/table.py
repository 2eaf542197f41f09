"""`stepglass-cli table`, and how every subcommand takes and prints a table."""

import argparse
import sys
from pathlib import Path

import polars as pl

from engine.cli.flags import add_flags, read_flags
from engine.cli.terminal import shown_progress
from engine.core.files import spreadsheet_text
from engine.core.messages import tr
from engine.tables import Table, read_table
from engine.tables.findings import Question, SetAside
from engine.tables.parameters import ReadParameters
from engine.tables.suspicions import gap_code_question, suspected_gap_codes
from engine.tables.writing.cells import plain_text
from engine.tables.writing.formulas import without_formulas

_ROWS_AT_A_TIME = 50_000
_MOST_LINES_SET_ASIDE = 12


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_table_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    table = read_table_argument(arguments)
    for assumption in table.assumptions:
        tell(f"{assumption.message} ({_flag(assumption.parameter)})")
    print_frame(table.frame, arguments.json)
    return 0


def add_table_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        type=Path,
        metavar=tr("FILE"),
        help=tr("a CSV, TSV, TXT, XLSX, XLS, ODS, Parquet, ARFF or Orange TAB file"),
    )
    add_flags(parser, ReadParameters())


def read_table_argument(arguments: argparse.Namespace) -> Table:
    """Also tells of rows set aside, open questions and problems, on standard error."""
    parameters = read_flags(arguments, ReadParameters())
    with shown_progress() as progress:
        table = read_table(arguments.file, progress=progress, **dict(parameters))
    tell_findings(table)
    return table


def tell_findings(table: Table) -> None:
    _tell_set_aside(table.set_aside)
    for question in table.questions:
        _tell_question(question)
    if doubt := gap_code_question(table, suspected_gap_codes(table)):
        tell(
            tr(
                "{question} If so, add --gaps={markers}",
                question=doubt.message,
                markers=doubt.readings[1].value,
            )
        )
    for problem in table.problems:
        tell(tr("Problem: {problem}", problem=problem))


def print_frame(frame: pl.DataFrame, as_json: bool) -> None:
    """JSON is a list with one object a row. In CSV, text never becomes a formula."""
    columns = [_printable(column.alias(str(at)), as_json) for at, column in enumerate(frame)]
    if as_json:
        named = [column.alias(name) for column, name in zip(columns, frame.columns, strict=True)]
        print(pl.DataFrame(named).write_json(), flush=True)
        return
    names = pl.DataFrame([list(map(spreadsheet_text, frame.columns))], orient="row")
    for rows in (names, *pl.DataFrame(columns).iter_slices(_ROWS_AT_A_TIME)):
        text = rows.write_csv(include_header=False, datetime_format="%Y-%m-%dT%H:%M:%S%.f")
        print(text, end="", flush=True)


def _printable(column: pl.Series, as_json: bool) -> pl.Series:
    if column.dtype == pl.Binary:
        return plain_text(column)
    if as_json:
        return column
    if column.dtype.is_nested() or column.dtype == pl.Duration:
        return plain_text(column)
    if column.dtype not in (pl.String, pl.Categorical, pl.Enum):
        return column
    return without_formulas(column.cast(pl.String))


def _tell_set_aside(set_aside: tuple[SetAside, ...]) -> None:
    for each in set_aside[:_MOST_LINES_SET_ASIDE]:
        tell(str(each.message))
    if rest := set_aside[_MOST_LINES_SET_ASIDE:]:
        reasons = "; ".join(dict.fromkeys(str(each.reason) for each in rest))
        count = sum(each.last - each.first + 1 for each in rest)
        tell(tr("More rows set aside: {count:,} ({reasons}).", count=count, reasons=reasons))


def _tell_question(question: Question) -> None:
    tell(tr("Open question: {question} The first reading was taken.", question=question.message))
    for reading in question.readings:
        tell(f"  {_flag(question.parameter)} {reading.value}: {reading.preview}")


def _flag(parameter: str) -> str:
    return "--" + parameter.replace("_", "-")


def tell(line: str) -> None:
    # A cell's control characters must not reach the terminal.
    print("".join(each if each.isprintable() else " " for each in line), file=sys.stderr)
