"""A tree as one rule a leaf, in plain words."""

from collections.abc import Iterator
from dataclasses import dataclass

from engine.core.messages import Message, msg, tr
from engine.trees.limits import limits_of_leaves
from engine.trees.tree import Mask, Tree
from engine.trees.wording import answer, headline, number, one_line, rows_in, spread, worded


@dataclass(frozen=True)
class Rule:
    leaf: int
    conditions: list[Message]  # with every label, so that the rule can be applied by hand
    accuracy: float | None  # on the leaf's training rows; None if the target is a number


def rules(tree: Tree, closed: Mask | None) -> list[Rule]:
    """From left to right."""
    return [
        Rule(leaf, worded(tree.problem.inputs, limits), _accuracy(tree, leaf))
        for leaf, limits in limits_of_leaves(tree, closed)
    ]


def rule_lines(tree: Tree, closed: Mask | None) -> Iterator[str]:
    found = rules(tree, closed)
    yield one_line(str(headline(tree, len(found))))
    for count, rule in enumerate(found, 1):
        yield ""
        yield tr("Rule {count}", count=count)
        for place, condition in enumerate(rule.conditions):
            line = tr("and {this}", this=condition) if place else tr("If {this}", this=condition)
            yield f"  {one_line(line)}"
        yield f"  {one_line(str(_conclusion(tree, rule)))}"


def _accuracy(tree: Tree, leaf: int) -> float | None:
    weights = tree.value[leaf]
    return None if tree.problem.classes is None else float(weights.max() / weights.sum())


def _conclusion(tree: Tree, rule: Rule) -> Message:
    verdict = msg(
        "{target} is {answer}", target=tree.problem.target, answer=answer(tree, rule.leaf)
    )
    if rule.accuracy is None:
        quality = msg("standard deviation {spread}", spread=number(spread(tree, rule.leaf), 3))
    else:
        quality = msg("{accuracy:.1%} right", accuracy=rule.accuracy)
    outcome = msg(
        "{verdict} ({rows}, {quality}).",
        verdict=verdict,
        rows=rows_in(tree, rule.leaf),
        quality=quality,
    )
    if rule.conditions:
        return msg("then {outcome}", outcome=outcome)
    return msg("For every row, {outcome}", outcome=outcome)
