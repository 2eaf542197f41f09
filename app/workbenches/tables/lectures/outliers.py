"""What makes a row an outlier: from one column's fences to whole rows, and what to do then."""

from typing import Any

from app.lectures.script import Script, Told
from app.workbenches.tables.document import TablesDocument, TablesSelection, sample
from engine.cleaning.actions import TreatOutliers
from engine.cleaning.analyst import Listing, Study
from engine.cleaning.lessons.scores import ScoreLesson
from engine.cleaning.lessons.side_by_side import SideBySide
from engine.cleaning.rules import OutlierRule
from engine.cleaning.view import View
from engine.core.messages import msg

SCRIPT = Script()

_BODY, _GIRTH = ("Height", "Weight"), ("Weight", "Waist")
_PENGUIN = ("flipper_length_mm", "bill_depth_mm")
# Rows of the sample, counted from 0.
_ORDINARY, _TOO_TALL, _TOO_LIGHT, _MISMATCHED = 0, 2, 6, 40
_WITHOUT_SLIPS = (TreatOutliers(treatment="drop", rule=OutlierRule(method="z_score")),)


def _looking(method: str, axes: tuple[str, str], **settings: Any) -> TablesDocument:
    """The method sees only the two columns that the audience sees."""
    rule = OutlierRule(method=method, columns=axes, settings=settings)
    return TablesDocument(outliers=rule, axes=axes)


def _cell(result: Study[Any], name: str, row: int) -> float:
    return float(result.sheet.table.frame[name][row])


def _shown(result: Study[ScoreLesson], stage: str, what: str) -> Any:
    """A figure of the first step of this stage that has it."""
    trace = result.subject.sketcher.trace
    steps = map(trace.frame, range(len(trace)))
    return next(each.shown[what] for each in steps if each.stage == stage and what in each.shown)


@SCRIPT.scene("table", TablesDocument(), charts=False)
def _slips(result: Study[Listing]) -> Told:
    return Told(
        msg("Some cells cannot be right"),
        msg(
            "These are {rows:,} invented health check-ups. One person is {height:.0f} cm tall, and "
            "another weighs {weight:.1f} kg. We see it at once, because we know what people are "
            "like. A program has only the other rows to go by: how can it tell?",
            rows=result.sheet.height,
            height=_cell(result, "Height", _TOO_TALL),
            weight=_cell(result, "Weight", _TOO_LIGHT),
        ),
    )


@SCRIPT.scene("outliers", _looking("z_score", _BODY), charts=False, pins=("threshold",))
def _fences(result: Study[ScoreLesson]) -> Told:
    review = result.subject.review
    return Told(
        msg("Far from the mean is suspect"),
        msg(
            "In each column, find the mean and the standard deviation, and put fences about three "
            "deviations out. The z-score is the distance in deviations: the weight of "
            "{weight:.1f} kg scores {z:.1f}. Lower the cut-off: when do ordinary people get "
            "flagged?",
            weight=_cell(result, "Weight", _TOO_LIGHT),
            z=review.score(_TOO_LIGHT),
        ),
        first=0,
    )


@SCRIPT.scene(
    "outliers",
    _looking("z_score", _BODY),
    selection=TablesSelection(row=_ORDINARY, to_scale=True),
    charts=False,
)
def _masking(result: Study[ScoreLesson]) -> Told:
    return Told(
        msg("One wild value widens the fences for all"),
        msg(
            "Now the plot is to scale, and we judge an ordinary row. The {height:.0f} cm counts "
            "among the others, and blows the deviation of height up to {spread:.0f} cm. A height "
            "of four metres would pass these fences. One outlier hiding another is called masking.",
            height=_cell(result, "Height", _TOO_TALL),
            spread=_shown(result, "spread", "spread"),
        ),
        first=1,
        last=2,
    )


@SCRIPT.scene(
    "outliers",
    _looking("robust_z_score", _BODY),
    selection=TablesSelection(row=_ORDINARY),
    charts=False,
    pins=("method",),
)
def _median(result: Study[ScoreLesson]) -> Told:
    return Told(
        msg("The median takes no notice of wild values"),
        msg(
            "The same row, but the centre is the median, and the spread comes from the median "
            "distance to it. The wild height still counts, yet the spread is only {spread:.1f} cm. "
            "A median asks on which side a value lies, and not how far. Such estimates are called "
            "robust.",
            spread=_shown(result, "spread", "spread"),
        ),
        first=0,
        last=2,
    )


@SCRIPT.scene(
    "outliers",
    _looking("robust_z_score", _GIRTH).changed(actions=_WITHOUT_SLIPS),
    selection=TablesSelection(row=_MISMATCHED),
    charts=False,
)
def _pair(result: Study[ScoreLesson]) -> Told:
    return Told(
        msg("Two usual values can make an odd pair"),
        msg(
            "The two slips are dropped, and no row is outside the fences. But look at the ringed "
            "point: {weight:.1f} kg with a waist of {waist:.0f} cm. Each is possible; together "
            "they are far from the cloud. A rule that takes one column at a time can only draw a "
            "box.",
            weight=_cell(result, "Weight", _MISMATCHED),
            waist=_cell(result, "Waist", _MISMATCHED),
        ),
    )


@SCRIPT.scene(
    "outliers",
    _looking("mahalanobis", _GIRTH).changed(actions=_WITHOUT_SLIPS),
    selection=TablesSelection(row=_MISMATCHED),
    charts=False,
    why=True,
)
def _ellipse(result: Study[ScoreLesson]) -> Told:
    review = result.subject.review
    return Told(
        msg("An ellipse knows which values go together"),
        msg(
            "The covariance gives an ellipse that leans with the cloud. The Mahalanobis distance "
            "counts in its widths, so a step across the cloud costs more than a step along it. "
            "The same row now scores {score:.1f} against a cut-off of {cutoff:.1f}, and is "
            "flagged.",
            score=review.score(_MISMATCHED),
            cutoff=review.odd.threshold,
        ),
        first=1,
    )


@SCRIPT.scene(
    "outliers",
    _looking("gaussian_mixture", _PENGUIN, components=2).changed(source=sample("penguins.csv")),
    charts=False,
    pins=("components",),
)
def _crowds(result: Study[ScoreLesson]) -> Told:
    return Told(
        msg("Two crowds need two ellipses"),
        msg(
            "These {rows:,} penguins form two crowds. One ellipse would take the empty stretch "
            "between them for the most usual place. A mixture fits several: share the rows among "
            "the groups, move each group to its share, and repeat. Try one group, and then three.",
            rows=result.sheet.height,
        ),
        first=1,
    )


@SCRIPT.scene(
    "outliers",
    _looking("isolation_forest", _GIRTH),
    selection=TablesSelection(row=_TOO_LIGHT),
    charts=False,
)
def _isolation(result: Study[ScoreLesson]) -> Told:
    return Told(
        msg("A few random cuts isolate an odd row"),
        msg(
            "Back to the check-ups, now with no shape assumed. Cut a random column at a random "
            "place, keep the side with our row, and go on until it is alone. Over many such trees "
            "the {weight:.1f} kg row takes {cuts:.1f} cuts, where {usual:.1f} are usual. This is "
            "the isolation forest.",
            weight=_cell(result, "Weight", _TOO_LIGHT),
            cuts=_shown(result, "score", "cuts"),
            usual=_shown(result, "score", "usual"),
        ),
        first=1,
        last=7,
    )


@SCRIPT.scene("compare", TablesDocument(axes=_GIRTH), charts=False)
def _votes(result: Study[SideBySide]) -> Told:
    comparison = result.subject.comparison
    return Told(
        msg("Methods agree on slips, and differ on subtle rows"),
        msg(
            "Each method now sees every column, and draws its own border of the usual. All "
            "{methods} flag both slips, but only {votes} flag the heavy person with the thin "
            "waist. No method is the truth: each answers its own question about what is odd.",
            methods=len(comparison.results),
            votes=int(comparison.votes[_MISMATCHED]),
        ),
    )


@SCRIPT.scene(
    "table",
    TablesDocument(actions=(TreatOutliers(),), view=View(show="changed")),
    selection=TablesSelection(row=_TOO_TALL, column="Height"),
)
def _verdict(result: Study[Listing]) -> Told:
    return Told(
        msg("A flag is a question, not a verdict"),
        msg(
            "The {height:.0f} is probably in millimetres, and can be mended. The odd pair may be "
            "a real person. If you cannot check, blank the cell and keep the rest of its row, as "
            "here. Never drop a value only because it is rare: it may be the discovery.",
            height=_cell(result, "Height", _TOO_TALL),
        ),
        first=-3,
        last=-2,
    )
