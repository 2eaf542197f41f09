"""Textbook versions, and tables to try them on."""

from itertools import combinations, pairwise

import numpy as np
import polars as pl


def random_table(seed, rows=120, classes=2, gaps=0.0, labels=0):
    """Three numbers, a category if it has labels, and y: a number if there are no classes."""
    random = np.random.default_rng(seed)
    values = random.normal(size=(rows, 3)).astype(np.float32).astype(float)
    codes = random.integers(0, max(labels, 1), rows)
    y = values[:, 0] + values[:, 1] ** 2 + np.sin(3 * codes) + random.normal(size=rows)
    if classes:
        y = y.argsort().argsort() * classes // rows
    values[random.random(values.shape) < gaps] = np.nan
    frame = pl.DataFrame(values, ["a", "b", "c"], orient="row")
    if labels:
        kinds = [None if random.random() < gaps else f"k{code}" for code in codes]
        frame = frame.with_columns(kind=pl.Series(kinds))
    return frame.with_columns(y=y)


def share_left(tree, node, row):
    value = row[tree.column[node]]
    own = slice(*tree.label_starts[node : node + 2])
    sides = dict(zip(tree.labels[own], tree.label_goes_left[own], strict=True))
    if sides:
        return float(sides.get(value, tree.gaps_left[node]))
    return tree.gaps_left[node] if np.isnan(value) else float(value <= tree.threshold[node])


def guess(tree, row, closed, node=0):
    if tree.left[node] < 0 or closed[node]:
        return tree.value[node] / (tree.weight[node] if tree.problem.classes else 1)
    share = share_left(tree, node, row)
    sides = (share, tree.left[node]), (1 - share, tree.right[node])
    return sum(part * guess(tree, row, closed, child) for part, child in sides if part)


def error(tree, rows, closed):
    problem = tree.problem
    guesses = np.array([guess(tree, problem.inputs.values[row], closed) for row in rows])
    if problem.classes:
        return np.mean(guesses.round(10).argmax(axis=1) != problem.answers[rows])
    return np.mean((guesses[:, 0] - problem.answers[rows]) ** 2)


def loss(problem, rows, weights, criterion):
    answers = problem.answers[rows]
    if not problem.classes:
        return weights @ (answers - np.average(answers, weights=weights)) ** 2
    shares = np.bincount(answers.astype(int), weights) / weights.sum()
    shares = shares[shares > 0]
    return weights.sum() * (shares @ (1 - shares if criterion == "gini" else -np.log2(shares)))


def best_gain(problem, rows, weights, parameters):
    """Over every threshold, every set of labels and every way for gaps; None if none is allowed."""
    whole, gains = loss(problem, rows, weights, parameters.criterion), []
    for values, is_category in zip(
        problem.inputs.values[rows].T, problem.inputs.is_category, strict=True
    ):
        gap = np.isnan(values)
        seen = np.unique(values[~gap])
        sizes = range(1, len(seen) + 1)
        sets = [seen[:size] for size in sizes]
        if is_category:
            sets = [each for size in sizes for each in combinations(seen, size)]
        for left in (np.isin(values, each) for each in sets):
            both = weights[left].sum() / weights[~gap].sum()
            for side in [both] if parameters.gaps == "both" else [0, 1]:
                share = np.where(gap, side, left)
                parts = weights * share, weights * (1 - share)
                if min(part.sum() for part in parts) >= parameters.min_leaf - 1e-9:
                    after = sum(loss(problem, rows, each, parameters.criterion) for each in parts)
                    gains.append((whole - after) / weights.sum())
    return max(gains, default=None)


def subtrees(tree, losses, node=0):
    """(loss, leaves) of every way to prune below the node."""
    found = [(losses[node], 1)]
    if tree.left[node] >= 0:
        lefts, rights = (subtrees(tree, losses, side[node]) for side in (tree.left, tree.right))
        found += [(a + b, m + n) for a, m in lefts for b, n in rights]
    return found


def reduced_error(tree, rows):
    closed = np.zeros(len(tree), bool)
    while True:
        at_first = closed.sum()
        for node in reversed(range(len(tree))):
            stops = closed | (tree.left < 0)
            if not stops[node] and stops[tree.left[node]] and stops[tree.right[node]]:
                before = error(tree, rows, closed)
                closed[node] = True
                closed[node] = error(tree, rows, closed) <= before + 1e-13
        if closed.sum() == at_first:
            return closed


def midpoints(values):
    return [(low + high) / 2 for low, high in pairwise(np.unique(values))]
