"""The options of a subcommand that can predict a new table."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from engine.core.errors import StepglassError
from engine.core.files import refuse_to_overwrite
from engine.core.messages import msg, tr
from engine.core.sources import as_source
from engine.tables.modelling.appending import check_table_path


def add_prediction_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--predict", type=Path, metavar=tr("NEW"), help=tr("a table to predict"))
    parser.add_argument(
        "--predictions",
        type=Path,
        metavar=tr("OUT"),
        help=tr("write that table with its predictions as .csv, .xlsx or .parquet"),
    )
    parser.add_argument(
        "--overwrite", action="store_true", help=tr("replace outputs that exist already")
    )


def check_outputs(arguments: argparse.Namespace, others: Sequence[Path] = ()) -> None:
    """Before the work, so that a slip costs no time."""
    if (arguments.predict is None) != (arguments.predictions is None):
        raise StepglassError(msg("Give both --predict and --predictions, or neither."))
    if arguments.predict:
        check_table_path(arguments.predictions)
        as_source(arguments.predict).open().close()
    for path in filter(None, [*others, arguments.predictions]):
        refuse_to_overwrite(path, [arguments.file, arguments.predict])
        if path.exists() and not arguments.overwrite:
            raise StepglassError(
                msg("“{path}” exists. Choose another name, or add --overwrite.", path=path)
            )
