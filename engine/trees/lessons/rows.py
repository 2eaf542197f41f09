"""One row on its way through a tree, and the rows that a node holds."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from engine.core.errors import StepglassError
from engine.core.messages import Message, msg, numeral, tr
from engine.core.progress import Progress
from engine.tables.gaps import is_gap
from engine.tables.numbers import number_as_meant, read_numbers
from engine.trees.tree import NONE, Floats, Mask, Nodes, Problem, Rows, Tree
from engine.trees.walking import likeliest_classes, predict, rows_at, travel
from engine.trees.wording import number, question

_ROWS_LISTED, _DECISIONS_LISTED = 500, 6


@dataclass(frozen=True, eq=False)
class Journey:
    nodes: Nodes
    weights: Floats
    told: Message
    decisions: tuple[Message, ...]  # down to the first fork


def journey(tree: Tree, values: Floats, closed: Mask) -> Journey:
    nodes, weights = travel(tree, values, closed)
    found, classes = predict(tree, values[None], closed)[0], tree.problem.classes
    if classes is None:
        answer = number(found[0], 5)
    else:
        (winner,) = likeliest_classes(found[None])  # so that a tie goes as it does in an export
        answer = f"{classes[winner]} ({numeral(found[winner], '.0%')})"
    ends = int(np.count_nonzero(closed[nodes] | (tree.left[nodes] == NONE)))
    told = msg("The tree answers {answer}.", answer=answer)
    if ends > 1:
        told = msg(
            "It forks at its gaps, ends in {n} leaves, and gets their weighted mix: {answer}.",
            n=ends,
            answer=answer,
        )
    whole = nodes[weights == 1][1 : 1 + _DECISIONS_LISTED].tolist()
    return Journey(nodes, weights, told, tuple(_decision(tree, each, values) for each in whole))


def _decision(tree: Tree, child: int, values: Floats) -> Message:
    node = int(tree.parent[child])
    column = tree.column[node]
    return msg(
        "{question}? {side}: {value}",
        question=question(tree, node),
        side=msg("Yes") if tree.left[node] == child else msg("No"),
        value=_spelled(values[column], tree.problem.inputs.categories[column]) or msg("a gap"),
    )


def _spelled(value: float, labels: pl.Series | None) -> str:
    if np.isnan(value):
        return ""
    return numeral(value, ".12g") if labels is None else str(labels[int(value)])


def row_texts(problem: Problem, row: int) -> dict[str, str]:
    inputs = problem.inputs
    cells = zip(inputs.names, inputs.values[row].tolist(), inputs.categories, strict=True)
    return {name: _spelled(value, labels) for name, value, labels in cells}


def truth_of(problem: Problem, row: int) -> str:
    answer = problem.answers[row]
    if np.isnan(answer):
        return tr("a gap")
    return number(answer, 6) if problem.classes is None else problem.classes[int(answer)]


def texts_as_meant(problem: Problem, texts: Mapping[str, str]) -> dict[str, str]:
    """So that a typed row reads the same in every language."""
    labels = dict(zip(problem.inputs.names, problem.inputs.categories, strict=True))
    return {
        name: number_as_meant(text) if labels.get(name) is None else text
        for name, text in texts.items()
    }


def typed_values(problem: Problem, texts: Mapping[str, str]) -> Floats:
    """A column that is left out or empty is a gap."""
    inputs = problem.inputs
    return np.array(
        [
            _typed(name, texts.get(name, "").strip(), labels)
            for name, labels in zip(inputs.names, inputs.categories, strict=True)
        ]
    )


def _typed(name: str, text: str, labels: pl.Series | None) -> float:
    if labels is not None:
        spelled = labels.cast(pl.String)
        for found in (spelled == text, spelled.str.to_lowercase() == text.lower()):
            if found.any():
                return float(found.arg_true()[0])
    if not text or is_gap(text):
        return np.nan
    value = (
        None
        if labels is not None
        else read_numbers(pl.Series([text]), stored_with_point=False).preferring("point")[0]
    )
    if value is None:
        raise StepglassError(
            msg(
                "“{text}” is not a value of “{name}”. Mend it, or leave it empty for a gap.",
                text=text[:40],
                name=name,
            )
        )
    return float(value)


def rows_of_node(tree: Tree, node: int, _: Progress) -> tuple[Rows, Floats]:
    rows, weights = rows_at(tree, node, np.unique(tree.rows))
    return rows[:_ROWS_LISTED], weights[:_ROWS_LISTED]
