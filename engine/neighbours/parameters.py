"""The settings of a nearest-neighbour model, and of the ways to judge it."""

import math
from typing import Annotated, Literal

from pydantic import Field

from engine.core.messages import Message, msg
from engine.core.parameters import Ask, Parameters, Seed

GROUPS = ("numbers", "categories", "strings", "sets")
Scheme = Literal["stratified", "k_fold", "hold_out", "leave_one_out", "time", "group"]
Reduction = Literal["none", "correlation", "pairs", "pca"]

_REDUCTIONS = {
    "correlation": msg("Most correlated"),
    "pairs": msg("Drop lookalikes"),
    "pca": msg("PCA"),
}


def _group_weight(label: Message) -> Ask:
    words = msg("What this group of columns counts for in the sum of distances.")
    return Ask(label, words, step=0.1, slider=(0, 4), advanced=True)


_Weight = Annotated[float, Field(ge=0, le=1000)]


class ModelParameters(Parameters):
    hides_unused = True

    k: Annotated[
        int,
        Field(ge=1, le=1000),
        Ask(msg("Neighbours (k)"), msg("How many of the nearest rows have a say."), slider=(1, 50)),
    ] = 7
    weights: Annotated[
        Literal["equal", "rank", "rank_power", "inverse", "exp", "distance_power"],
        Ask(
            msg("Weights"),
            msg("How much the neighbour of rank i, at distance d, counts."),
            choices={
                "equal": msg("Equal"),
                "rank": msg("(k + 1 − i) / k"),
                "rank_power": msg("α to the i"),
                "inverse": msg("1 / (d + β)"),
                "exp": msg("exp(−d)"),
                "distance_power": msg("α to the d"),
            },
        ),
    ] = "equal"
    alpha: Annotated[
        float,
        Field(ge=0.001, le=1),
        Ask(msg("α"), msg("The smaller, the more the nearest count."), step=0.01),
    ] = 0.7
    beta: Annotated[
        float,
        Field(ge=1e-6, le=1000),
        Ask(
            msg("β"),
            msg("Keeps a neighbour at distance 0 from counting endlessly."),
            step=0.01,
            slider=(0.01, 2),
        ),
    ] = 0.1
    distance: Annotated[
        Literal["euclid", "manhattan", "chebyshev", "minkowski", "cosine", "angle"],
        Ask(
            msg("Distance"),
            msg("Between the numbers of two rows. The Distances page shows each."),
            choices={
                "euclid": msg("Euclid"),
                "manhattan": msg("Manhattan"),
                "chebyshev": msg("Chebyshev"),
                "minkowski": msg("Minkowski, any p"),
                "cosine": msg("1 − cosine"),
                "angle": msg("Angle"),
            },
        ),
    ] = "euclid"
    p: Annotated[
        float,
        Field(ge=0.1, le=100),
        Ask(msg("p"), msg("1 is Manhattan, and 2 is Euclid."), step=0.1, slider=(0.3, 8)),
    ] = 3.0
    scaling: Annotated[
        Literal["standard", "min_max", "none"],
        Ask(
            msg("Scaling"),
            msg("Without it, the column with the largest numbers decides alone."),
            choices={
                "standard": msg("Standardise"),
                "min_max": msg("From 0 to 1"),
                "none": msg("None"),
            },
        ),
    ] = "standard"
    task: Annotated[
        Literal["auto", "classes", "number"],
        Ask(
            msg("Target is"),
            msg("Auto takes words, and up to ten whole numbers, for classes."),
            choices={"auto": msg("Auto"), "classes": msg("Classes"), "number": msg("A number")},
            advanced=True,
        ),
    ] = "auto"
    categories: Annotated[
        Literal["hamming", "mean"],
        Ask(
            msg("Categories"),
            msg(
                "Count the columns whose labels differ (Hamming), or turn each label into the "
                "mean of the target or of another column. A row's own value is never used."
            ),
            choices={"hamming": msg("Same or not"), "mean": msg("By a mean")},
            advanced=True,
        ),
    ] = "hamming"
    texts: Annotated[
        Literal["auto", "letters", "words"],
        Ask(
            msg("Texts"),
            msg(
                "Compare a text column by edits of letters (Levenshtein) or by shared words "
                "(Jaccard). Auto goes by words from three words a cell, and leaves labels that "
                "repeat as categories."
            ),
            choices={"auto": msg("Auto"), "letters": msg("By letters"), "words": msg("By words")},
            advanced=True,
        ),
    ] = "auto"
    learn_weights: Annotated[
        bool,
        Ask(
            msg("Learn group weights"),
            msg("Weigh numbers, categories and texts so that validation rows are predicted best."),
            advanced=True,
        ),
    ] = False
    numbers_weight: Annotated[_Weight, _group_weight(msg("Numbers’ weight"))] = 1.0
    categories_weight: Annotated[_Weight, _group_weight(msg("Labels’ weight"))] = 1.0
    strings_weight: Annotated[_Weight, _group_weight(msg("Edits’ weight"))] = 1.0
    sets_weight: Annotated[_Weight, _group_weight(msg("Words’ weight"))] = 1.0
    reduce: Annotated[
        Reduction,
        Ask(
            msg("Reduce"),
            msg("Keep only some of the numbers, or their principal components."),
            choices={"none": msg("No"), **_REDUCTIONS},
            advanced=True,
        ),
    ] = "none"
    keep: Annotated[
        int,
        Field(ge=1, le=10_000),
        Ask(msg("Keep"), msg("How many are left."), slider=(1, 20), advanced=True),
    ] = 2

    def unused(self) -> frozenset[str]:
        unused = {
            "alpha": self.weights not in ("rank_power", "distance_power"),
            "beta": self.weights != "inverse",
            "p": self.distance != "minkowski",
            "keep": self.reduce == "none",
            **{f"{group}_weight": self.learn_weights for group in GROUPS},
        }
        return frozenset(name for name, is_unused in unused.items() if is_unused)

    @property
    def power(self) -> float | None:
        """Minkowski's p, if the distance is one of those."""
        known = {"euclid": 2, "manhattan": 1, "chebyshev": math.inf, "minkowski": self.p}
        return known.get(self.distance)


class SplitParameters(Parameters):
    hides_unused = True

    folds: Annotated[
        int,
        Field(ge=2, le=50),
        Ask(
            msg("Folds"),
            msg("The rows are cut into this many parts. A hold-out tests on one of them."),
            slider=(2, 12),
        ),
    ] = 5
    split: Annotated[
        Scheme,
        Ask(
            msg("Split"),
            msg(
                "Stratified folds each have the same mix of answers. If rows follow each other in "
                "time or come in groups, split by that, or the score will flatter."
            ),
            choices={
                "stratified": msg("Stratified"),
                "k_fold": msg("At random (k-fold)"),
                "hold_out": msg("One hold-out"),
                "leave_one_out": msg("Leave one out"),
                "time": msg("By time"),
                "group": msg("By group"),
            },
        ),
    ] = "stratified"
    seed: Seed = 0

    def unused(self) -> frozenset[str]:
        return frozenset({"folds"} if self.split == "leave_one_out" else ())

    @property
    def needs_column(self) -> bool:
        return self.split in ("time", "group")


class FitParameters(Parameters):
    hides_unused = True

    model: Annotated[
        Literal["neighbours", "polynomial"],
        Ask(
            msg("Model"),
            msg(
                "A polynomial is fitted to one column. Unless the target is a number, a sample is."
            ),
            choices={"neighbours": msg("Neighbours"), "polynomial": msg("Polynomial")},
        ),
    ] = "neighbours"
    max_k: Annotated[
        int,
        Field(ge=2, le=300),
        Ask(msg("Try k up to"), msg("One search a fold serves every k."), slider=(5, 150)),
    ] = 50
    max_degree: Annotated[
        int, Field(ge=1, le=20), Ask(msg("Try degrees up to"), msg("0 is a constant, 1 a line."))
    ] = 12
    rows: Annotated[
        int,
        Field(ge=10, le=50_000),
        Ask(msg("Rows to use"), msg("With few rows, overfitting shows sooner."), slider=(15, 300)),
    ] = 40

    def unused(self) -> frozenset[str]:
        return frozenset({"max_degree", "rows"} if self.model == "neighbours" else {"max_k"})


class ColumnParameters(Parameters):
    hides_unused = True

    method: Annotated[
        Literal["curse", "forward", "backward", "subsets", "correlation", "pairs", "pca"],
        Ask(
            msg("Show"),
            msg("What useless columns do, or a way to be rid of them (feature selection)."),
            choices={
                "curse": msg("The curse of noise"),
                "forward": msg("Add the best"),
                "backward": msg("Drop the worst"),
                "subsets": msg("Try all subsets"),
                **_REDUCTIONS,
            },
        ),
    ] = "curse"
    most_noise: Annotated[
        int,
        Field(ge=4, le=1000),
        Ask(msg("Noise columns up to"), msg("Their count doubles each step."), slider=(4, 512)),
    ] = 256
    noise: Annotated[
        int | None,
        Field(ge=0, le=20),
        Ask(
            msg("Add noise columns"),
            msg("To see whether the method finds them out. Auto adds four to painted points."),
            when_none=msg("Auto"),
        ),
    ] = None

    def unused(self) -> frozenset[str]:
        return frozenset({"noise"} if self.method == "curse" else {"most_noise"})
