"""`stepglass-cli replay`."""

import argparse
from pathlib import Path

from engine.cleaning import export, load_recipe, replay
from engine.cleaning.sheet import Sheet
from engine.cli.flags import read_flags
from engine.cli.table import add_table_arguments, print_frame, tell, tell_findings
from engine.cli.terminal import shown_progress
from engine.core.errors import StepglassError
from engine.core.messages import msg, tr
from engine.tables.parameters import ReadParameters


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "recipe", type=Path, metavar=tr("RECIPE"), help=tr("a recipe that the Tables tab saved")
    )
    add_table_arguments(parser)
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        action="append",
        default=[],
        metavar=tr("PATH"),
        help=tr(
            "write the table as .csv, .xlsx or .parquet, or a report as .html; may be given "
            "several times. Without it, the table is printed."
        ),
    )
    parser.add_argument(
        "--overwrite", action="store_true", help=tr("replace outputs that exist already")
    )


def run(arguments: argparse.Namespace) -> int:
    recipe, reading = load_recipe(arguments.recipe), read_flags(arguments, ReadParameters())
    for path in arguments.output:
        if path.exists() and not arguments.overwrite:
            raise StepglassError(
                msg("“{path}” exists. Choose another name, or add --overwrite.", path=path)
            )
    with shown_progress() as progress:
        sheet = replay(recipe, arguments.file, progress=progress, **dict(reading))
    tell_findings(sheet.table)
    _tell_outcomes(sheet)
    for path in arguments.output:
        with shown_progress() as progress:
            notes = export(sheet, path, progress=progress)
        for line in (tr("Wrote “{path}”.", path=path), *notes):
            tell(str(line))
    if arguments.json or not arguments.output:
        print_frame(sheet.live, arguments.json)
    return 0


def _tell_outcomes(sheet: Sheet) -> None:
    for number, outcome in enumerate(sheet.outcomes, 1):
        tell(f"{number}. {outcome.title}: {outcome.summary}.")
        for why in outcome.skipped:
            tell("   " + tr("Skipped: {why}", why=why))
        for note in outcome.notes:
            tell(f"   {note}")
