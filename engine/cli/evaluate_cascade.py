"""`stepglass-cli evaluate-cascade`."""

import argparse
import json
import sys
from pathlib import Path

from engine.cli.detect import add_cascade_flag, cascade_named
from engine.cli.flags import add_flags, read_flags
from engine.cli.terminal import shown_progress
from engine.core.messages import tr
from engine.vision.annotations import read_list
from engine.vision.evaluation import EVALUATE_PARAMETERS, evaluate


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "list", type=Path, metavar=tr("FILE"), help=tr("an annotation list in OpenCV’s format")
    )
    add_cascade_flag(parser)
    add_flags(parser, EVALUATE_PARAMETERS)


def run(arguments: argparse.Namespace) -> int:
    parameters, photos = read_flags(arguments, EVALUATE_PARAMETERS), read_list(arguments.list)
    with shown_progress() as progress:
        result = evaluate(photos, cascade_named(arguments.cascade), parameters, progress)
    for problem in result.problems:
        print(problem, file=sys.stderr)
    misses = [{"file": photos[each.photo].source.name, "box": each.box} for each in result.misses]
    if arguments.json:
        curve = [
            {"score": case.score, "false_boxes": false, "found": found}
            for case, (false, found) in zip(result.boxes, result.curve[1:].tolist(), strict=True)
        ]
        print(json.dumps({"objects": result.objects, "curve": curve, "misses": misses}, indent=1))
    else:
        print(result.summary())
        for miss in misses:
            print(tr("Missed: {box} in {file}", box=miss["box"], file=miss["file"]))
    return 1 if result.problems else 0
