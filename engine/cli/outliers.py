"""`stepglass-cli outliers`."""

import argparse
import sys
from pathlib import Path

import polars as pl

from engine.cli.flags import add_flags, read_method_flags
from engine.cli.table import add_table_arguments, print_frame, read_table_argument
from engine.cli.terminal import shown_progress
from engine.core.messages import counted, tr
from engine.outliers import DEFAULT_METHOD, METHODS, Outliers, find_outliers

_DEFAULTS = {name: model() for name, model in METHODS.items()}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_table_arguments(parser)
    add = parser.add_argument
    add(
        "--method",
        choices=METHODS,
        default=DEFAULT_METHOD,
        help=tr("how to judge the rows; the default is {name}", name=DEFAULT_METHOD),
    )
    add(
        "--reference",
        type=Path,
        metavar=tr("FILE"),
        help=tr("a clean table to learn from, read with the same settings"),
    )
    add(
        "--column",
        action="append",
        dest="checked_columns",
        metavar=tr("NAME"),
        help=tr("check only this column; may be repeated"),
    )
    add_flags(parser, *_DEFAULTS.values())


def run(arguments: argparse.Namespace) -> int:
    parameters = read_method_flags(arguments, arguments.method, _DEFAULTS)
    frame, reference = read_table_argument(arguments).frame, None
    if arguments.reference:
        other = argparse.Namespace(**{**vars(arguments), "file": arguments.reference})
        reference = read_table_argument(other).frame
    with shown_progress() as progress:
        found = find_outliers(
            frame,
            arguments.method,
            reference=reference,
            columns=arguments.checked_columns,
            progress=progress,
            **dict(parameters),
        )
    print_frame(_flagged(frame, found), arguments.json)
    summary = counted(
        "{n:,} row of {rows:,} is flagged, at a cut-off of {threshold:.3g}.",
        "{n:,} rows of {rows:,} are flagged, at a cut-off of {threshold:.3g}.",
        int(found.flags.sum()),
        rows=frame.height,
        threshold=found.threshold,
    )
    for line in (*found.notes, summary):
        # A column's name may hold control characters, which must not reach the terminal.
        print("".join(each if each.isprintable() else " " for each in str(line)), file=sys.stderr)
    return 0


def _flagged(frame: pl.DataFrame, found: Outliers) -> pl.DataFrame:
    """Row number, score and reason, then the row's own cells; the strangest first."""
    rows = found.flagged_rows
    verdicts = pl.DataFrame(
        {
            "row": rows + 1,
            "score": found.scores[rows].round(3),
            "reason": pl.Series([str(found.reason(row)) for row in rows], dtype=pl.String),
        }
    )
    cells = frame[rows]
    for name in set(verdicts.columns) & set(cells.columns):
        free = name
        while free in cells.columns:
            free += "_"
        cells = cells.rename({name: free})
    return verdicts.hstack(cells)
