"""A tree as one rule a leaf, in plain words."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import starmap

from engine.core.messages import Message, msg, tr
from engine.trees.limits import Limit, limits_of_leaves
from engine.trees.tree import Mask, Tree
from engine.trees.wording import answer, headline, number, one_line, rows_in, spread, worded

_REMEMBERED = 4096  # conditions: a leaf shares most of its own with the leaf before it


@dataclass(frozen=True)
class Rule:
    leaf: int
    conditions: list[Message]  # with every label, so that the rule can be applied by hand
    accuracy: float | None  # on the leaf's training rows; None if the target is a number


def rules(tree: Tree, closed: Mask | None) -> list[Rule]:
    """From left to right."""
    condition = lru_cache(_REMEMBERED)(partial(worded, tree.problem.inputs))
    return [
        Rule(leaf, list(starmap(condition, limits.items())), _accuracy(tree, leaf))
        for leaf, limits in limits_of_leaves(tree, closed)
    ]


def rule_lines(tree: Tree, closed: Mask | None) -> Iterator[str]:
    @lru_cache(_REMEMBERED)
    def line(column: int, limit: Limit, is_first: bool) -> str:
        this = worded(tree.problem.inputs, column, limit)
        text = tr("If {this}", this=this) if is_first else tr("and {this}", this=this)
        return f"  {one_line(text)}"

    leaves = list(limits_of_leaves(tree, closed))
    yield one_line(str(headline(tree, len(leaves))))
    for count, (leaf, limits) in enumerate(leaves, 1):
        yield ""
        yield tr("Rule {count}", count=count)
        for place, (column, limit) in enumerate(limits.items()):
            yield line(column, limit, not place)
        yield f"  {one_line(str(_conclusion(tree, leaf)))}"


def _accuracy(tree: Tree, leaf: int) -> float | None:
    weights = tree.value[leaf]
    return None if tree.problem.classes is None else float(weights.max() / weights.sum())


def _conclusion(tree: Tree, leaf: int) -> Message:
    accuracy = _accuracy(tree, leaf)
    verdict = msg("{target} is {answer}", target=tree.problem.target, answer=answer(tree, leaf))
    if accuracy is None:
        quality = msg("standard deviation {spread}", spread=number(spread(tree, leaf), 3))
    else:
        quality = msg("{accuracy:.1%} right", accuracy=accuracy)
    outcome = msg(
        "{verdict} ({rows}, {quality}).",
        verdict=verdict,
        rows=rows_in(tree, leaf),
        quality=quality,
    )
    if leaf:  # not the root
        return msg("then {outcome}", outcome=outcome)
    return msg("For every row, {outcome}", outcome=outcome)
