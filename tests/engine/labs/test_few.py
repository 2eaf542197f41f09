"""The lab on few positives."""

import numpy as np
import polars as pl
import pytest
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from engine.core.errors import StepglassError
from engine.core.progress import Progress
from engine.core.sources import as_source, sample_source, typed_source
from engine.labs.directions import main_directions
from engine.labs.few.lab import LAB
from engine.labs.few.methods import auc, classify, separates, shuffled, split_rows
from engine.labs.lab import Given
from engine.labs.numbers import encoded, tamed
from tests.samples import DATA

BRIEF = {"epochs": 2, "repeats": 2}


def run(source=None, choices=None, progress=None, **settings):
    if isinstance(source, pl.DataFrame):
        source = typed_source("own.csv", source.write_csv())
    given = Given({"table": source} if source else {}, choices or {})
    return LAB.run(given, LAB.settings.changed(**settings), progress or Progress())


def walk(lesson, folder):
    captions = set()
    for step in range(len(lesson)):
        view = lesson.view(step, (3, None, 10**6, 130)[step % 4])
        captions.add(str(view.caption))
        words = " ".join(map(str, [view.caption, *view.formula, *view.notes]))
        assert not {"nan", "inf"} & set(words.split())
        assert max(view.lines) < len(lesson.pseudocode)
        assert all(np.isfinite(each.extent).all() for each in (view.main, *view.charts))
    assert len(captions) == len(lesson)
    for output in lesson.outputs:
        output.write(folder / output.file_name)
        assert pl.read_csv(folder / output.file_name).height


def last_note(lesson):
    return str(lesson.frame(len(lesson) - 1).notes[0])


@pytest.mark.parametrize("seed", range(5))
def test_splits_shuffles_and_the_auc(seed):
    rng = np.random.default_rng(seed)
    labels, scores = rng.permutation(90) < rng.integers(10, 40), rng.integers(0, 6, 90) / 2
    assert auc(scores, labels) == pytest.approx(roc_auc_score(labels, scores))
    split = split_rows(labels, 5, 20, rng)
    assert sorted([*split.training, *split.held_out]) == list(range(90))
    assert set(split.labelled) <= set(split.training)
    for each in (labels, shuffled(labels, split, rng)):
        assert np.bincount(each[split.labelled]).tolist() == [20, 5]
        assert each[split.held_out].sum() == 2 * labels.sum() // 5


def test_as_many_noise_columns_as_rows_separate_any_labels():
    noise, labels = np.random.default_rng(0).normal(size=(60, 60)), np.arange(60) < 12
    assert separates(classify(noise, labels, noise, 0.001), labels)
    assert not separates(classify(noise[:, :3], labels, noise[:, :3], 0.001), labels)


def test_the_classifier_and_pca_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(80, 5)) * [3, 2, 1, 1, 1]
    rows -= rows.mean(axis=0)
    labels = rows[:, 0] + 3 * rng.normal(size=80) > 3
    model = LogisticRegression(C=0.5, class_weight="balanced").fit(rows, labels)
    assert classify(rows, labels, rows, 2) == pytest.approx(model.decision_function(rows), abs=0.02)
    cosines = PCA(2).fit(rows).components_ @ main_directions(rows, 2)
    assert np.abs(cosines) == pytest.approx(np.eye(2), abs=1e-8)


def test_columns_are_encoded_and_scaled_by_the_training_rows_alone():
    frame = pl.DataFrame({"x": [1, 3, None, 900], "same": 7, "kind": ["a", "b", "b", None]})
    values, names = encoded(frame, frame.columns, 9, Progress())
    assert names == ["x", "kind = a"]
    assert tamed(values, values[:2]).tolist() == [[-1, 1], [1, -1], [0, -1], [6, 0]]
    with pytest.raises(StepglassError, match="up to 1 columns"):
        encoded(frame, frame.columns, 1, Progress())


def test_shuffled_labels_separate_the_sample_s_training_rows_and_no_others(tmp_path):
    lesson = run(progress=(progress := Progress()))
    walk(lesson, tmp_path)
    assert len(progress.so_far) == len(lesson)
    assert (lesson.trials[0].separated, lesson.trials[-1].separated) == (0, 5)
    assert lesson.aucs[-1, 1].mean() == pytest.approx(0.5, abs=0.08)
    assert "there is a signal" in last_note(lesson)


def test_the_sample_s_codes_beat_both_rivals_and_the_export_holds_them(tmp_path):
    lesson = run(part="codes")
    walk(lesson, tmp_path)
    assert "beat the raw columns and beat PCA" in last_note(lesson)
    assert (lesson.lost[-1] < lesson.contest.pca.lost).all()
    held = pl.read_csv(tmp_path / "codes.csv").filter(use="held out")
    assert roc_auc_score(held["positive"], held["score"]) == pytest.approx(lesson.aucs[-1, 0])


def test_the_verdicts_come_out_the_other_way_on_other_tables():
    rng = np.random.default_rng(0)
    noise = pl.DataFrame(rng.normal(size=(300, 12)))
    meaningless = noise.with_columns(outcome=rng.permutation(300) < 60)
    assert "do not clearly" in last_note(run(meaningless))
    one_column = noise.with_columns(outcome=pl.first() > 0.8)
    assert "lose to the raw" in last_note(run(one_column, part="codes", epochs=4))


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("part", ["shuffle", "codes"])
def test_every_step_on_own_and_awkward_tables(part, tmp_path):
    noise = np.random.default_rng(0).normal(size=12)
    for table in (
        pl.DataFrame({"x": noise, "y": noise**2}),
        pl.DataFrame({"kind": ["a", "b", None] * 4, "same": 1, "label": ["=1", "n"] * 6}),
        pl.DataFrame({"x": [None] * 10 + [2.5, 1.5], "label": [None, *[0, 1] * 5, 1]}),
    ):
        walk(run(table, part=part, **BRIEF), tmp_path)
    choices = {"target": "species", "positive": "Gentoo"}
    lesson = run(sample_source("penguins.csv"), choices, part=part, width=3, noise=20, **BRIEF)
    walk(lesson, tmp_path)
    assert lesson.problem.labels.sum() == 124


def test_what_it_cannot_use_is_refused_in_plain_words():
    for table, words in (
        (pl.DataFrame({"x": [1.5, 2.5, 4.5]}), "two columns"),
        (pl.DataFrame({"x": np.arange(20) / 3, "label": [1] + [0] * 19}), "at least 4 rows"),
        (pl.DataFrame({"x": 1, "label": [1, 0] * 9}), "No input column varies"),
    ):
        with pytest.raises(StepglassError, match=words):
            run(table, {"target": "label"})


@pytest.mark.realdata
def test_shuffled_labels_fit_real_molecules_too():
    aucs = run(as_source(DATA / "tables/outliers/musk.csv"), repeats=2).aucs[-1].mean(axis=1)
    assert aucs[0] > 0.95 and aucs[1] < 0.65 and aucs[3] > 0.95
