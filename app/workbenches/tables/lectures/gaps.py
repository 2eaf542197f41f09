"""Gaps: why they matter, three ways to fill them, how to choose one, and what stays unknown."""

from typing import cast

import polars as pl

from app.lectures.script import Script, Told
from app.workbenches.tables.document import TablesDocument, TablesSelection
from engine.cleaning.actions import FillGaps, PunchGaps, TreatOutliers, TreatStrays
from engine.cleaning.analyst import Listing, Study, Uncertainty
from engine.cleaning.lessons.fill_steps import FillSteps
from engine.cleaning.lessons.gap_survey import GapSurvey
from engine.cleaning.lessons.trial import Trial
from engine.cleaning.rules import FillRule
from engine.core.messages import msg
from engine.imputation.punching import PunchParameters
from engine.imputation.ranking import Score

SCRIPT = Script()

_WAIST, _AGE = "Waist", "Age"
_ON_WAIST = TablesSelection(column=_WAIST)
# The sample's slips would distort every fill, so they go first.
_CLEAN = TablesDocument(actions=(TreatStrays(), TreatOutliers(treatment="drop")))
_HALF_THE_PRESSURES = PunchGaps(rule=PunchParameters(share=0.5, targets=("Pressure",)))


def _hiding(kind: str, known: tuple[str, ...], cause: str | None = None) -> TablesDocument:
    hiding = PunchParameters(share=0.3, targets=(_WAIST,), cause=cause).changed(kind=kind)
    fill = FillRule().with_settings(columns=(*known, _WAIST))
    return _CLEAN.changed(hiding=hiding, fill=fill)


def _mean(values: pl.Series) -> float:
    return cast(float, values.mean())


def _filled_waists(result: Study[FillSteps]) -> pl.Series:
    return result.subject.outcome.cells[_WAIST].values


def _score_of_the_mean(result: Study[Trial]) -> Score:
    return next(each for each in result.subject.ranking.scores if each.candidate.method == "mean")


@SCRIPT.scene("gaps", _CLEAN, charts=False)
def _loss(result: Study[GapSurvey]) -> Told:
    survey = result.subject
    rows = len(survey.sheet.alive)
    return Told(
        msg("A few gaps spoil many rows"),
        msg(
            "Each strip is a column of {rows:,} invented health check-ups, and each mark is a gap. "
            "Only {cells:.0%} of the cells are empty, but dropping every incomplete row would "
            "cost {lost:.0%} of the table. Worse, the rows that are left may be unlike those that "
            "go.",
            rows=rows,
            cells=survey.map.counts.sum() / (rows * len(survey.sheet.names)),
            lost=survey.rows_with_gaps / rows,
        ),
        first=0,
        last=1,
    )


@SCRIPT.scene("gaps", _CLEAN)
def _cause(result: Study[GapSurvey]) -> Told:
    survey = result.subject
    live, step = survey.sheet.live, survey.step_of(_WAIST) or 0
    lacks = live[_WAIST].is_null()
    return Told(
        msg("First ask who is missing"),
        msg(
            "The histogram compares the people whose waist is missing with the others. They are "
            "{lacking:.0f} years old on average, against {others:.0f}. So these gaps are not "
            "completely random: they depend on age, which we do know. This is called missing at "
            "random (MAR).",
            lacking=_mean(live[_AGE].filter(lacks)),
            others=_mean(live[_AGE].filter(~lacks)),
        ),
        first=step,
        last=step,
    )


@SCRIPT.scene(
    "fill", _CLEAN.changed(fill=FillRule(method="mean")), selection=_ON_WAIST, pins=("method",)
)
def _by_the_mean(result: Study[FillSteps]) -> Told:
    steps, filled = result.subject, _filled_waists(result)
    step = next(each for each in range(len(steps)) if steps.frame(each).column == _WAIST)
    return Told(
        msg("The mean piles every gap on one value"),
        msg(
            "All {gaps} missing waists become {mean:.0f} cm, whoever the person is. The histogram "
            "grows a spike, the spread shrinks, and the link with weight gets weaker. And the "
            "value is too low: it comes from the younger people, who were measured.",
            gaps=len(filled),
            mean=_mean(filled),
        ),
        first=0,
        last=step,
        stride=step,
    )


@SCRIPT.scene(
    "fill",
    _CLEAN.changed(fill=FillRule(method="knn")),
    selection=_ON_WAIST,
    charts=False,
    why=True,
    pins=("k",),
)
def _by_neighbours(result: Study[FillSteps]) -> Told:
    return Told(
        msg("Similar rows make a better guess"),
        msg(
            "For each gap, find the rows that are nearest in the known columns, and average their "
            "values. These donors are listed on the right. Now each person gets a value of their "
            "own, and the filled waists average {mean:.0f} cm. What happens with one neighbour, "
            "and with very many?",
            mean=_mean(_filled_waists(result)),
        ),
        first=1,
        last=4,
    )


@SCRIPT.scene("fill", _CLEAN, selection=_ON_WAIST)
def _by_prediction(result: Study[FillSteps]) -> Told:
    visits = result.subject.convergence[_WAIST][:, 2].astype(int).tolist()
    return Told(
        msg("Predict each column from the others, in rounds"),
        msg(
            "MICE starts from the means. Then it learns each column from the others and predicts "
            "its gaps anew, round after round. The spike spreads out and moves up to {mean:.0f} cm "
            "on average. The curve on the right falls to zero: the fills have stopped changing.",
            mean=_mean(_filled_waists(result)),
        ),
        first=1,
        last=visits[3],
        stride=visits[1] - visits[0],
    )


@SCRIPT.scene(
    "trial",
    _hiding("given_others", (_AGE, "Height", "Weight"), _AGE),
    selection=_ON_WAIST,
    charts=False,
)
def _contest(result: Study[Trial]) -> Told:
    return Told(
        msg("To choose a method, hide cells that you know"),
        msg(
            "Real gaps have no answers to check. So hide known waists, more often those of older "
            "people, and let each method restore them. The error is in standard deviations: the "
            "mean gets {mean:.2f}, and the winner {best:.2f}. Another table may have another "
            "winner.",
            mean=_score_of_the_mean(result).error,
            best=result.subject.ranking.scores[0].error,
        ),
        first=1,
        stride=2,
    )


@SCRIPT.scene("trial", _hiding("not_random", (_AGE, "Height")), selection=_ON_WAIST, pins=("kind",))
def _not_at_random(result: Study[Trial]) -> Told:
    trial, by_mean = result.subject, _score_of_the_mean(result)
    first, last = trial.step_of(by_mean), len(trial) - 1
    return Told(
        msg("If a value hides itself, every fill is biased"),
        msg(
            "Now large waists go missing because they are large (MNAR), and only age and height "
            "can help. Points below the diagonal are fills that are too low. The mean falls short "
            "by {mean:.2f} standard deviations, and even the winner by {best:.2f}. With real gaps, "
            "the table alone cannot reveal this.",
            mean=-by_mean.biases[_WAIST],
            best=-trial.ranking.scores[0].biases[_WAIST],
        ),
        first=first,
        stride=last - first,
    )


@SCRIPT.scene(
    "many",
    _CLEAN.changed(actions=(*_CLEAN.actions, _HALF_THE_PRESSURES)),
    selection=TablesSelection(column="Pressure"),
    charts=False,
)
def _many(result: Study[Uncertainty]) -> Told:
    column = result.subject.column
    assert column is not None
    pooled = column.frame(len(column) - 1).pooled
    assert pooled is not None
    return Told(
        msg("Many fills show how much the gaps leave open"),
        msg(
            "One fill passes its guesses off as facts. Here half of the blood pressures are "
            "blanked. Fill them {fills} times with random draws, and estimate the mean each time. "
            "Rubin’s rules add the scatter of these estimates to the usual error: the gaps cause "
            "{share:.0%} of the whole variance.",
            fills=len(column.estimates),
            share=pooled.share_from_gaps,
        ),
        first=0,
        stride=5,
    )


@SCRIPT.scene(
    "table",
    _CLEAN.changed(actions=(*_CLEAN.actions, FillGaps())),
    charts=False,
    why=True,
)
def _marked(result: Study[Listing]) -> Told:
    filled = result.sheet.outcomes[-1].cells
    return Told(
        msg("A filled cell is a guess: keep it marked"),
        msg(
            "Each of the {cells} filled cells keeps its mark and its reason: on the right is the "
            "sum behind this one. To remember: ask why the values are missing, fill them from the "
            "other columns, test the method on hidden cells, and tell your readers what you "
            "filled.",
            cells=sum(len(each.rows) for each in filled.values()),
        ),
        first=-2,
        last=-2,
        select={"row": int(filled["Weight"].rows[0]), "column": "Weight"},
    )
