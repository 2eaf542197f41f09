"""Every page's job, on ordinary and on awkward tables."""

import numpy as np
import pytest

from engine.cleaning import FillGaps, FillRule, OutlierRule
from engine.cleaning.analyst import Analyst, Request
from engine.cleaning.distribution import bins_for
from engine.cleaning.lessons.story import Story
from engine.cleaning.profile import profile_of
from engine.cleaning.view import View
from engine.core.progress import Progress
from engine.core.sources import Source, sample_source
from engine.imputation import impute_many
from engine.imputation.multiple import MultipleParameters
from engine.tables.parameters import ReadParameters


def request(source, *actions):
    source = sample_source(source) if isinstance(source, str) else source
    return Request(source, None, ReadParameters(), actions)


@pytest.mark.parametrize(
    ("sample", "method", "flagged"),
    [
        ("far-point.csv", "z_score", [5]),
        ("far-point.csv", "robust_z_score", [5]),
        ("far-point.csv", "iqr", [5]),
        ("off-the-line.csv", "z_score", []),
        ("off-the-line.csv", "iqr", []),
        ("off-the-line.csv", "mahalanobis", [5]),
    ],
)
def test_the_five_point_samples(sample, method, flagged):
    study = Analyst().scores(
        request(sample), OutlierRule(method=method), (None, None), None, Progress()
    )
    lesson = study.subject
    assert lesson.review.rows.tolist() == flagged
    assert lesson.counts().sum() == 6
    assert lesson.counts(lesson.review.odd.threshold).sum() == len(flagged)


@pytest.mark.parametrize("method", ["mice", "knn", "median", "random"])
def test_a_fills_steps_only_add_up_to_what_the_history_gets(method):
    analyst, rule = Analyst(), FillRule(method=method)
    steps = analyst.fill(request("check-ups.csv"), rule, Progress()).subject
    counts = [
        sum(len(each.rows) for each in steps.guesses(step).values()) for step in range(len(steps))
    ]
    assert counts == sorted(counts) and counts[0] == 0 and counts[-2] == counts[-1] == 46
    applied = Analyst().sheet(request("check-ups.csv", FillGaps(rule=rule)), Progress())
    for name, (rows, values) in steps.guesses(len(steps) - 2).items():
        assert applied.take(name, rows).to_list() == values.to_list()


def test_the_survey_finds_what_the_sample_was_made_with_even_after_a_fill():
    survey = Analyst().gaps(request("check-ups.csv", FillGaps()), Progress()).subject
    assert survey.map.counts.sum() == survey.map.coarser(7, 8).counts.sum() == 46
    assert (survey.strongest.column, survey.strongest.links[0].column) == ("Waist", "Age")


def test_the_last_step_of_pooling_is_rubins_estimate():
    study = Analyst().uncertainty(
        request("check-ups.csv"), MultipleParameters(copies=5), "Waist", Progress()
    )
    ours = study.subject.column.frame(5).pooled
    theirs = impute_many(study.sheet.live, copies=5).pooled_mean("Waist")
    assert (ours.estimate, ours.standard_error) == pytest.approx(
        (theirs.estimate, theirs.standard_error)
    )


@pytest.mark.parametrize(
    "text",
    [
        "a,b\n",
        "a\n1\n",
        "a,b\nx,\ny,\n",
        "a,b\n1e308,5\n-1e308,5\n0,\n",
        "d,n\n2020-01-01,1\n,2\n2020-01-01,\n",
    ],
)
def test_an_awkward_table_still_has_its_story_problems_and_histograms(text):
    study = Analyst().listing(
        request(Source("t.csv", text.encode())), View(), OutlierRule(), (), Progress()
    )
    sheet, problems = study.sheet, study.subject.problems
    story = Story(sheet, study.looks, None)
    assert len({str(story.caption(step)) for step in range(len(story))}) == 4
    assert all(str(problems[place].message) for place in range(len(problems)))
    for column in sheet.live:
        profile = profile_of(sheet, column.name, None, Progress())
        assert profile.stacked[0].sum() == column.count()
        assert np.isfinite(bins_for(column).edges).all()
