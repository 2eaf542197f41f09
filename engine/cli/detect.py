"""`stepglass-cli detect`."""

import argparse
import sys
from pathlib import Path

from engine.cli.flags import add_flags, read_flags
from engine.cli.terminal import shown_progress
from engine.core.messages import tr
from engine.vision import Cascade, load_cascade, stock_cascade
from engine.vision.batch import detect_all, gather_sources
from engine.vision.export import boxes_csv, boxes_json, check_boxes_name, write_boxes
from engine.vision.parameters import PHOTO_PARAMETERS
from engine.vision.stock import DEFAULT_CASCADE, STOCK_CASCADES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "inputs",
        nargs="+",
        type=Path,
        metavar=tr("PATH"),
        help=tr("pictures, videos or folders of pictures"),
    )
    add_cascade_flag(parser)
    add("--boxes", type=Path, metavar=tr("FILE"), help=tr("save the boxes as .csv or .json"))
    add(
        "--annotated",
        type=Path,
        metavar=tr("DIR"),
        help=tr("save each picture with its boxes drawn"),
    )
    add("--crops", type=Path, metavar=tr("DIR"), help=tr("save each box as a picture"))
    add_flags(parser, PHOTO_PARAMETERS)


def add_cascade_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--cascade",
        default=DEFAULT_CASCADE,
        metavar=tr("FILE|NAME"),
        help=tr("a cascade file, or one of {names}", names=", ".join(STOCK_CASCADES)),
    )


def run(arguments: argparse.Namespace) -> int:
    parameters, cascade = read_flags(arguments, PHOTO_PARAMETERS), cascade_named(arguments.cascade)
    if arguments.boxes:
        check_boxes_name(arguments.boxes)
    with shown_progress() as progress:
        sources, problems = gather_sources(arguments.inputs, progress)
        batch = detect_all(
            sources, cascade, parameters, progress, arguments.annotated, arguments.crops
        )
    problems += batch.problems
    for problem in problems:
        print(problem, file=sys.stderr)
    if batch.findings:
        if arguments.boxes:
            write_boxes(arguments.boxes, batch.findings)
        print((boxes_json if arguments.json else boxes_csv)(batch.findings), end="", flush=True)
    return 1 if problems else 0


def cascade_named(word: str) -> Cascade:
    is_name = word in STOCK_CASCADES or (word.isidentifier() and not Path(word).exists())
    return stock_cascade(word) if is_name else load_cascade(word)
