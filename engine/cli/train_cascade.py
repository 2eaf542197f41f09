"""`stepglass-cli train-cascade`."""

import argparse
import json
import sys
from pathlib import Path

from engine.cli.flags import add_flags, read_flags
from engine.cli.terminal import shown_progress
from engine.core.errors import StepglassError
from engine.core.files import refuse_to_overwrite
from engine.core.messages import counted, msg, tr
from engine.vision.annotations import Marked
from engine.vision.cascade_writing import save_cascade
from engine.vision.training.inputs import Inputs, gather
from engine.vision.training.parameters import TrainParameters
from engine.vision.training.run import Training
from engine.vision.training.samples import load_samples
from engine.vision.training.trainer import checkpoint_path, starting_point, train
from engine.vision.training.vec import write_vec
from engine.vision.training.words import cost_words, ending_words, stage_words, summary


def add_arguments(parser: argparse.ArgumentParser) -> None:
    def add(flag: str, metavar: str, words: str, **options: object) -> None:
        parser.add_argument(flag, type=Path, metavar=metavar, help=words, **options)  # type: ignore[arg-type]

    add(
        "--positives",
        tr("PATH"),
        tr("a folder of crops, an annotation list, a .vec file, or one picture to distort"),
        nargs="+",
        required=True,
    )
    add(
        "--negatives",
        tr("PATH"),
        tr("a folder of photos or patches, or a list; if none, the photos around their boxes"),
        nargs="+",
        default=[],
    )
    add("--out", tr("FILE"), tr("where to save the cascade, as OpenCV’s XML"), required=True)
    add("--checkpoints", tr("DIR"), tr("keep the finished stages here, also after training ends"))
    add("--vec", tr("FILE"), tr("also save the positives as a .vec file"))
    parser.add_argument("--check", action="store_true", help=tr("check the samples, and stop"))
    add_flags(parser, TrainParameters())


def run(arguments: argparse.Namespace) -> int:
    parameters = read_flags(arguments, TrainParameters())
    given = [*arguments.positives, *arguments.negatives]
    inputs = Inputs(gather(arguments.positives), gather(arguments.negatives))
    items = (each for each in (*inputs.positives, *inputs.negatives) if isinstance(each, Marked))
    given += [each.source.path for each in items]
    for path in filter(None, (arguments.out, arguments.vec)):
        if path.is_dir():
            raise StepglassError(msg("“{path}” is a folder. Give a file’s name.", path=path))
        refuse_to_overwrite(path, given)
    folder = arguments.checkpoints or arguments.out.parent
    with shown_progress() as progress:
        samples = load_samples(inputs, parameters, progress)
        start = starting_point(inputs, samples, parameters, folder, progress)
    notes = list(samples.notes)
    if start.stages:
        saved = len(start.stages)
        notes.append(counted("Going on after {n} stage.", "Going on after {n} stages.", saved))
    if arguments.vec:
        write_vec(arguments.vec, samples.positives)
    if arguments.check:
        print(json.dumps(list(map(str, notes))) if arguments.json else "\n".join(map(str, notes)))
        return 0
    print(*notes, sep="\n", file=sys.stderr)
    with shown_progress() as progress:
        training = train(start, samples, folder, lambda _: None, progress)
    save_cascade(arguments.out, training.cascade)
    if not arguments.checkpoints:
        checkpoint_path(folder, training.identity).unlink()
    print(_as_json(training, list(map(str, notes))) if arguments.json else _as_text(training))
    return 0


def _as_text(training: Training) -> str:
    stages = (stage_words(each, number) for number, each in enumerate(training.stages))
    closing = summary(training), cost_words(training), ending_words(training)
    return "\n".join(map(str, [*stages, *closing]))


def _as_json(training: Training, notes: list[str]) -> str:
    stages = [
        {
            "features": len(stage.nodes),
            "positives": len(stage.chosen),
            "negatives": len(stage.mined.windows),
            "hit_rate": stage.hit_rate,
            "false_alarm": stage.false_alarm,
        }
        for stage in training.stages
    ]
    facts = {
        "stages": stages,
        "held_out_hit_rate": training.held_out_rate,
        "false_alarm": training.false_alarm,
        "features_a_window": training.cost,
        "ending": training.ending or "done",
        "notes": notes,
    }
    return json.dumps(facts, indent=1)
