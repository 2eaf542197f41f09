"""`stepglass-cli tree`."""

import argparse
import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import create_model

from engine.cli.flags import add_flags, read_flags
from engine.cli.predictions import add_prediction_arguments, check_outputs
from engine.cli.table import add_table_arguments, read_table_argument, tell
from engine.cli.terminal import shown_progress
from engine.core.errors import StepglassError
from engine.core.language import speaking
from engine.core.messages import Message, counted, msg, tr
from engine.core.parameters import Parameters
from engine.core.progress import Progress
from engine.core.sources import as_source
from engine.trees.choosing import Parts, choose, hold_out
from engine.trees.complexity import cost_complexity
from engine.trees.exporting import check_tree_path, export_tree
from engine.trees.growing import grow_rows
from engine.trees.parameters import GrowParameters, HoldOutParameters, PruneParameters
from engine.trees.predicting import predict_table
from engine.trees.problem import pose, problem_notes
from engine.trees.reduced_error import reduced_error
from engine.trees.resampling import pruned_at
from engine.trees.rules import rule_lines, rules
from engine.trees.tree import Mask, Rows, Tree
from engine.trees.walking import error
from engine.trees.wording import answer, number

# Reading a table has a --gaps already.
_GROW_FIELDS: dict[str, Any] = {
    "gap_rows" if name == "gaps" else name: (field.annotation, field)
    for name, field in GrowParameters.model_fields.items()
}
_GrowFlags = create_model("GrowFlags", __base__=Parameters, **_GROW_FIELDS)


@dataclass(frozen=True, eq=False)
class _Pruning:
    closed: Mask | None = None
    alpha: float | None = None
    notes: tuple[Message, ...] = ()


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_table_arguments(parser)
    parser.add_argument(
        "--target", required=True, metavar=tr("NAME"), help=tr("the column to predict")
    )
    parser.add_argument(
        "--column",
        action="append",
        metavar=tr("NAME"),
        help=tr("a column to ask about; may be given several times. Default: all that suit."),
    )
    parser.add_argument(
        "--prune",
        choices=("cost_complexity", "reduced_error", "none"),
        default="cost_complexity",
        help=tr("how to prune. Default: cost_complexity."),
    )
    parser.add_argument(
        "--alpha", type=float, metavar="X", help=tr("prune at this α instead of choosing one")
    )
    add_flags(parser, _GrowFlags(), HoldOutParameters(), PruneParameters())
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        action="append",
        default=[],
        metavar=tr("PATH"),
        help=tr("write the tree as .svg, .dot or .txt; may be given several times"),
    )
    add_prediction_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    flags = dict(read_flags(arguments, _GrowFlags()))
    growing = GrowParameters(gaps=flags.pop("gap_rows"), **flags)
    holding, choosing = read_flags(arguments, HoldOutParameters()), _read_prune_flags(arguments)
    for path in arguments.output:
        check_tree_path(path)
    check_outputs(arguments, arguments.output)
    frame = read_table_argument(arguments).frame
    problem = pose(frame, arguments.target, columns=arguments.column, task=growing.task)
    parts = hold_out(problem, holding)
    with shown_progress() as progress:
        tree = grow_rows(problem, parts.train, growing, progress)
        pruning = _prune(arguments, tree, parts, growing, choosing, progress)
    for note in (*problem_notes(frame, problem), *parts.notes, *pruning.notes):
        tell(str(note))
    _write_files(arguments, tree, pruning.closed)
    if arguments.json:
        with speaking("en"):  # programs read the thresholds out of the conditions
            print(json.dumps(_summary(tree, parts, pruning), ensure_ascii=False))
        return 0
    print("\n".join(rule_lines(tree, pruning.closed)), end="\n\n")
    if pruning.alpha is not None:  # with every digit, or --alpha might not give this tree again
        print(tr("Pruned at α = {alpha}.", alpha=str(pruning.alpha)))
    if len(parts.test):
        print(_score(tree, parts.test, pruning.closed))
    return 0


def _read_prune_flags(arguments: argparse.Namespace) -> PruneParameters:
    """A flag that would have no effect is a mistake, not ignored."""
    given = [
        name
        for name in ("alpha", *PruneParameters.model_fields)
        if getattr(arguments, name, None) is not None
    ]
    if given and arguments.prune != "cost_complexity":
        raise StepglassError(msg("--{name} needs --prune cost_complexity.", name=given[0]))
    if arguments.alpha is not None:
        if not 0 <= arguments.alpha < math.inf:
            raise StepglassError(msg("--alpha must be a number from 0 upwards."))
        if idle := [name for name in given if name not in ("alpha", "cost")]:
            raise StepglassError(msg("--{name} chooses α, so leave out --alpha.", name=idle[0]))
    return read_flags(arguments, PruneParameters())


def _prune(
    arguments: argparse.Namespace,
    tree: Tree,
    parts: Parts,
    growing: GrowParameters,
    choosing: PruneParameters,
    progress: Progress,
) -> _Pruning:
    if arguments.prune == "none":
        return _Pruning()
    if arguments.prune == "reduced_error":
        if not len(parts.validation):
            return _Pruning(notes=(msg("Without validation rows, the tree is not pruned."),))
        return _Pruning(reduced_error(tree, parts.validation, progress).closed)
    if arguments.alpha is not None:
        closed = pruned_at(tree, arguments.alpha, choosing.cost, progress)
        return _Pruning(closed, arguments.alpha)
    path = cost_complexity(tree, choosing.cost, progress)
    curves = choose(path, parts, growing, choosing, progress)
    return _Pruning(path.closed_at(curves.chosen), float(path.alphas[curves.chosen]), curves.notes)


def _write_files(arguments: argparse.Namespace, tree: Tree, closed: Mask | None) -> None:
    # The new table may yet be refused, and then nothing should have been written.
    if arguments.predict:
        with shown_progress() as progress:
            source = as_source(arguments.predict)
            notes = predict_table(tree, closed, source, arguments.predictions, progress)
        for line in (tr("Wrote “{path}”.", path=arguments.predictions), *notes):
            tell(str(line))
    for path in arguments.output:
        export_tree(tree, closed, path)
        tell(tr("Wrote “{path}”.", path=path))


def _errors(tree: Tree, rows: Rows, closed: Mask | None) -> tuple[float, float]:
    """The tree's, and that of its root alone."""
    return error(tree, rows, closed), error(tree, rows, np.ones(len(tree), np.bool_))


def _score(tree: Tree, rows: Rows, closed: Mask | None) -> Message:
    own, baseline = _errors(tree, rows, closed)
    if tree.problem.classes is None:
        result = msg(
            "root mean square error {own}, against {baseline} for always the mean",
            own=number(math.sqrt(own)),
            baseline=number(math.sqrt(baseline)),
        )
    else:
        result = msg(
            "{own:.1%} right, against {baseline:.1%} for always the commonest class",
            own=1 - own,
            baseline=1 - baseline,
        )
    return counted(
        "On {n:,} test row that took no part in growing or pruning: {result}.",
        "On {n:,} test rows that took no part in growing or pruning: {result}.",
        n=len(rows),
        result=result,
    )


def _summary(tree: Tree, parts: Parts, pruning: _Pruning) -> dict[str, object]:
    is_number = tree.problem.classes is None
    own, baseline = _errors(tree, parts.test, pruning.closed) if len(parts.test) else (None, None)
    return {
        "target": tree.problem.target,
        "classes": tree.problem.classes,
        "rows": {part: len(getattr(parts, part)) for part in ("train", "validation", "test")},
        "alpha": pruning.alpha,
        "measure": "mean_squared_error" if is_number else "error_rate",
        "test_error": own,
        "baseline_error": baseline,
        "rules": [
            {
                "conditions": list(map(str, rule.conditions)),
                "answer": tree.value[rule.leaf, 0] if is_number else answer(tree, rule.leaf),
                "rows": tree.weight[rule.leaf],
                "accuracy": rule.accuracy,
            }
            for rule in rules(tree, pruning.closed)
        ],
    }
