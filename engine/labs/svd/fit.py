"""Least squares by the pseudoinverse, one singular direction at a time."""

import numpy as np
import polars as pl

from engine.core.layers import Dots, Layer, Line, extent_of
from engine.core.messages import Message, msg, tr
from engine.core.progress import Progress
from engine.labs.lab import LabLesson, table_output
from engine.labs.panels import Chart, View
from engine.labs.spread import comparison, to_places, with_spread
from engine.labs.svd.algebra import Floats, by_normal_equations, by_pseudoinverse, correct_digits
from engine.labs.svd.problems import GRID, Problem, Problems, damping, terms_at
from engine.labs.svd.spectrum import spectrum


def typical_error(a: Floats, b: Floats, weights: Floats) -> float:
    return float(np.sqrt(np.mean((a @ weights - b) ** 2)))


def rival_of(problem: Problem, kind: str) -> Floats | None:
    """On the wide problem, another exact solution: one that is free with wiggly terms."""
    if kind != "wide":
        return by_normal_equations(problem.a, problem.b)
    scale = damping(problem.a.shape[1])
    return scale * by_pseudoinverse(problem.a * scale, problem.b).weights()


def _curve(weights: Floats) -> Floats:
    return np.column_stack([GRID, terms_at(GRID, len(weights)) @ weights])


class FitLesson(LabLesson):
    pseudocode = (
        (0, msg("split the columns: A = U Σ Vᵀ")),
        (0, msg("for each σ above rounding error:")),
        (1, msg("add (u·b / σ) v to the weights x")),
        (0, msg("x = A⁺b: the shortest best fit")),
    )

    def __init__(self, problems: Problems, kind: str, progress: Progress) -> None:
        self.problems, self.kind, self.problem = problems, kind, problems.runs[0]
        solved = []
        for own in problems.runs:
            progress.check()
            solved.append((own, by_pseudoinverse(own.a, own.b), rival_of(own, kind)))
        _, self.solution, self.rival = solved[0]
        self._rival_name = msg("another exact fit") if kind == "wide" else msg("normal equations")
        self.ours = [self._measure(own, solution.weights()) for own, solution, _ in solved]
        self.theirs = [self._measure(own, rival) for own, _, rival in solved]
        runs = {tr("Pseudoinverse"): self.ours}
        if np.isfinite(self.theirs).all():
            runs[tr("Another fit") if kind == "wide" else tr("Normal eq.")] = self.theirs
        title, up = {
            "wide": (msg("Length of x, {n} seeds", n=len(solved)), "|x|"),
            "ill": (msg("Correct digits of x, {n} seeds", n=len(solved)), msg("Digits")),
        }.get(kind, (msg("Held-out error, {n} seeds", n=len(solved)), msg("RMS error")))
        self._comparison = comparison(title, up, runs)
        self._held = [typical_error(own.held_a, own.held_b, x.weights()) for own, x, _ in solved]
        self.controls = problems.controls
        self.outputs = [table_output(msg("The weights…"), "weights.csv", self._table)]

    def __len__(self) -> int:
        return self.solution.rank + 1

    def _measure(self, problem: Problem, weights: Floats | None) -> float:
        if problem.truth is not None:
            return correct_digits(weights, problem.truth)
        if weights is None:
            return np.nan
        if self.kind == "wide":
            return float(np.linalg.norm(weights))
        return typical_error(problem.held_a, problem.held_b, weights)

    def view(self, step: int, picked: int | None) -> View:
        solution, problem, is_last = self.solution, self.problem, step == len(self) - 1
        used, singular = min(step + 1, solution.rank), solution.singular
        weights = solution.weights(used)
        if is_last:
            ratio = singular[0] / singular[used - 1]
            caption = self._verdict()
            formula = (
                msg(
                    "A: {rows:,} × {n}, of rank {rank}",
                    rows=len(problem.a),
                    n=len(weights),
                    rank=used,
                ),
                msg("condition: {a:.3g}; of AᵀA: {b:.3g}", a=ratio, b=ratio**2)
                if used == len(weights)
                else msg("the rank is too low for AᵀA to have an inverse"),
                msg("held-out error: {error}", error=with_spread(self._held)),
            )
        else:
            caption = msg(
                "With {used} of {rank} directions, the fit to its own rows is off by {error:.3g}.",
                used=used,
                rank=solution.rank,
                error=typical_error(problem.a, problem.b, weights),
            )
            share, value = solution.shares[step], singular[step]
            formula = (
                msg("u·b / σ = {a:.3g} / {b:.3g} = {c:.3g}", a=share, b=value, c=share / value),
                msg("|x| = {length:.3g}", length=np.linalg.norm(weights)),
                msg(
                    "held-out error: {error:.3g}",
                    error=typical_error(problem.held_a, problem.held_b, weights),
                ),
            )
        main, about = self._main(weights, self.rival if is_last else None, picked)
        charts = spectrum(singular, used, solution.rank), self._comparison
        lines = (3,) if is_last else (1, 2)
        return View(caption, lines, formula, main, charts, [*about, *self.problems.notes])

    def _verdict(self) -> Message:
        ours, theirs = with_spread(self.ours), with_spread(self.theirs)
        if self.kind == "ill":
            return msg(
                "The pseudoinverse gets {a} digits of the weights right, "
                "and the normal equations {b}.",
                a=to_places(self.ours, 1),
                b=to_places(self.theirs, 1),
            )
        if self.kind == "wide":
            return msg(
                "Many weights fit exactly; the pseudoinverse’s have length {a}, "
                "and another fit’s {b}.",
                a=ours,
                b=theirs,
            )
        if not np.isfinite(self.theirs).all():
            rival = msg("the normal equations have no single solution")
        elif np.allclose(self.ours, self.theirs, rtol=1e-4, atol=0):
            rival = msg("the normal equations agree")
        else:
            rival = msg("the normal equations by {error}", error=theirs)
        return msg(
            "On held-out rows the pseudoinverse is off by {error}; {rival}.",
            error=ours,
            rival=rival,
        )

    def _main(
        self, weights: Floats, rival: Floats | None, picked: int | None
    ) -> tuple[Chart, list[Message]]:
        problem, final = self.problem, self.solution.weights()
        legend = [("candidate", msg("pseudoinverse"))]
        layers: list[Layer]
        if problem.truth is not None:
            title, axes = msg("The weights, true and found"), (msg("Power of t"), msg("Weight"))
            powers, truth, found = np.arange(len(weights)), problem.truth, weights
            points = np.column_stack([powers, truth])
            bounds = np.vstack([points, 2.5 * points * [0.4, 1]])
            layers = [Dots(points, "text", 16, hollow=True)]
            legend.append(("text", msg("true")))
            if rival is not None:
                theirs = np.column_stack([powers, rival])
                bounds = np.vstack([bounds, theirs])
                layers += [Line(theirs, "rejected", dashed=True), Dots(theirs, "rejected", 9)]
            layers.append(Dots(np.column_stack([powers, weights]), "candidate", 9))
        elif self.kind == "table":
            name = self.problems.target[:24]
            title, axes = msg("Held-out rows"), (msg("True “{name}”", name=name), msg("Predicted"))
            truth, found, rival = problem.held_b, problem.held_a @ weights, None
            points, ends = (
                np.column_stack([truth, found]),
                np.array([[truth.min()] * 2, [truth.max()] * 2]),
            )
            bounds = np.vstack([ends, np.column_stack([truth, problem.held_a @ final])])
            layers = [Line(ends, "muted", dashed=True), Dots(points, "candidate", opacity=0.7)]
            legend.append(("muted", msg("a perfect prediction")))
        else:
            title, axes = msg("A polynomial through the rows"), (msg("Input t"), msg("Answer b"))
            truth, found = problem.b, problem.a @ weights
            points = np.column_stack([problem.a[:, 1], truth])  # the second column is t itself
            held = np.column_stack([problem.held_a[:, 1], problem.held_b])
            bounds = np.vstack([points, held, _curve(final)])
            layers = [
                Dots(held, "faint", 6),
                Line(_curve(weights), "candidate", 3),
            ]
            if rival is not None:
                layers.append(Line(_curve(rival), "rejected", dashed=True))
            layers.append(Dots(points, "text"))
            legend += [("text", msg("training rows")), ("faint", msg("held out"))]
        if rival is not None:
            legend.insert(1, ("rejected", self._rival_name))
        about = []
        if picked is not None and 0 <= picked < len(points):
            layers.append(Dots(points[picked : picked + 1], "chosen", 18, hollow=True))
            about.append(
                msg(
                    "This one is {true:.6g}, and the pseudoinverse so far gives {found:.6g}.",
                    true=truth[picked],
                    found=found[picked],
                )
            )
        is_counted = problem.truth is not None
        return Chart(
            title, layers, extent_of(bounds), *axes, legend, counts_across=is_counted, picks=points
        ), about

    def _table(self) -> pl.DataFrame:
        problem = self.problem
        found = {
            "pseudoinverse": self.solution.weights(),
            self._rival_name.template: self.rival,
            "true": problem.truth,
        }
        to_units = np.eye(len(problem.names)) if problem.to_units is None else problem.to_units
        columns = {name: to_units @ own for name, own in found.items() if own is not None}
        return pl.DataFrame({"column": list(problem.names), **columns})
