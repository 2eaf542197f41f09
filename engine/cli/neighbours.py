"""`stepglass-cli neighbours`."""

import argparse
import json
from pathlib import Path

import numpy as np

from engine.cli.flags import add_flags, read_flags
from engine.cli.predictions import add_prediction_arguments, check_outputs
from engine.cli.table import add_table_arguments, read_table_argument, tell
from engine.cli.terminal import shown_progress
from engine.core.errors import StepglassError
from engine.core.messages import Message, msg, tr
from engine.core.progress import Progress
from engine.core.sources import as_source
from engine.core.suffixes import ARRAYS
from engine.neighbours import build_index
from engine.neighbours.lessons.folds import with_spread
from engine.neighbours.parameters import ModelParameters, SplitParameters
from engine.neighbours.predicting import predict_table
from engine.neighbours.problem import Problem, pose
from engine.neighbours.scores import TITLES, Score, in_words
from engine.neighbours.search.npy import read_npy
from engine.neighbours.splits import Splitter
from engine.neighbours.validation import Figure, Learner, k_curves, score_on, validate


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_table_arguments(parser)
    add = parser.add_argument
    add("--target", metavar=tr("NAME"), help=tr("the column to predict"))
    add(
        "--column",
        action="append",
        metavar=tr("NAME"),
        help=tr("a column to go by; may be repeated"),
    )
    add("--by", metavar=tr("NAME"), help=tr("the column of times or groups to split by"))
    add("--mean-of", metavar=tr("NAME"), help=tr("the column whose means encode the categories"))
    add(
        "--choose-k",
        type=int,
        metavar="N",
        help=tr("choose k from 1 to N; score on rows set aside"),
    )
    add_prediction_arguments(parser)
    add(
        "--queries",
        type=Path,
        metavar=tr("FILE"),
        help=tr("with a .npy file: find these points’ nearest"),
    )
    add(
        "--index",
        default="brute",
        metavar=tr("NAME"),
        help=tr("the search to use. Default: brute."),
    )
    add("--effort", type=int, default=64, metavar="N", help=tr("its budget. Default: 64."))
    add_flags(parser, ModelParameters(), SplitParameters())


def run(arguments: argparse.Namespace) -> int:
    parameters = read_flags(arguments, ModelParameters())
    if arguments.file.suffix.lower() in ARRAYS:
        return _search(arguments, parameters.k)
    if arguments.target is None or arguments.queries:
        raise StepglassError(msg("A table needs --target. --queries is for a .npy file."))
    check_outputs(arguments)
    frame = read_table_argument(arguments).frame
    problem = pose(frame, arguments.target, arguments.column, parameters.task, parameters.texts)
    learner = Learner(parameters, arguments.mean_of)
    splitter = Splitter(read_flags(arguments, SplitParameters()), arguments.by)
    if arguments.by and not splitter.parameters.needs_column:
        raise StepglassError(msg("--by needs --split time or --split group."))
    notes = list(problem.notes)
    with shown_progress() as progress:
        learner, figures = _judge(problem, learner, splitter, arguments.choose_k, progress)
        if arguments.predict:
            model, new = learner.fit(problem, progress), as_source(arguments.predict)
            notes += predict_table(model, new, arguments.predictions, progress)
    for note in notes:
        tell(str(note))
    print((_as_json if arguments.json else _as_text)(learner.parameters.k, figures))
    return 0


def _judge(
    problem: Problem, learner: Learner, splitter: Splitter, max_k: int | None, progress: Progress
) -> tuple[Learner, dict[str, Figure]]:
    if max_k is None:
        progress.begin(msg("Cross-validating"))
        return learner, validate(problem, learner, splitter.folds(problem), progress).figures()
    working, untouched = splitter.set_aside(problem)
    most = learner.changed(k=max_k).parameters.k  # which checks it
    curves = k_curves(working, learner, most, splitter.folds(working), progress)
    learner = learner.changed(k=curves.candidates[curves.best])
    return learner, score_on(untouched, learner.fit(working, progress), progress)


def _as_text(k: int, figures: dict[str, Figure]) -> str:
    lines = [
        tr(
            "{title}: {score}; a constant answer: {baseline}",
            title=TITLES[name],
            score=each.score if isinstance(each.score, Message) else with_spread(name, each),
            baseline=each.baseline
            if isinstance(each.baseline, Message)
            else in_words(name, each.baseline),
        )
        for name, each in figures.items()
    ]
    return "\n".join([tr("k = {k}", k=k), *lines])


def _as_json(k: int, figures: dict[str, Figure]) -> str:
    def number(score: Score) -> float | None:
        return None if isinstance(score, Message) else score

    scores = {
        name: {
            "score": number(each.score),
            "spread": each.spread,
            "baseline": number(each.baseline),
        }
        | ({"why": str(each.score)} if isinstance(each.score, Message) else {})
        for name, each in figures.items()
    }
    return json.dumps({"k": k, "scores": scores}, ensure_ascii=False)


def _search(arguments: argparse.Namespace, k: int) -> int:
    with shown_progress() as progress:
        points = read_npy(as_source(arguments.file), progress)
        queries = read_npy(as_source(arguments.queries), progress) if arguments.queries else points
        index = build_index(points, arguments.index, progress=progress)
        ids, distances = index.query(
            queries, min(k, len(index)), arguments.effort, progress=progress
        )
    found = [
        (own[own >= 0].tolist(), far[np.isfinite(far)].tolist())
        for own, far in zip(ids, distances, strict=True)
    ]
    if arguments.json:
        print(json.dumps([{"ids": own, "distances": far} for own, far in found]))
        return 0
    print("query,rank,id,distance")
    for query, pair in enumerate(found):
        for rank, (point, distance) in enumerate(zip(*pair, strict=True), 1):
            print(query, rank, point, distance, sep=",")
    return 0
