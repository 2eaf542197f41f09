"""Features, weak classifiers and stages, against the textbook, scikit-learn and OpenCV."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score
from sklearn.tree import DecisionTreeRegressor

from engine.core.progress import Progress
from engine.images import read_image, to_grey
from engine.vision import detect, load_cascade, save_cascade, train_cascade
from engine.vision.training.features import (
    FAMILIES,
    Feature,
    count_features,
    family_of,
    feature_pool,
)
from engine.vision.training.lesson import Phase, TrainingLesson
from engine.vision.training.patches import Patches, is_lively
from engine.vision.training.run import passing
from engine.vision.training.stumps import best_stump, split_at
from tests.samples import DATA, PORTRAIT, STICKER, STICKERS, WALL, seeded

SMALL = {"width": 12, "height": 12, "num_pos": 200, "num_neg": 200, "stages": 4}


@pytest.fixture(scope="module")
def training():
    return train_cascade(STICKER, [WALL, PORTRAIT], **SMALL)


def every_node(pool):
    return np.concatenate([pool[index].node() for index in range(len(pool))])


def test_the_pool_has_the_known_sizes():
    assert len(feature_pool(24, 24)) == count_features(24, 24) == 162_336
    assert len(feature_pool(19, 19)) == 63_960
    assert len(feature_pool(9, 7, True)) == count_features(9, 7, True) > count_features(9, 7)


def test_each_feature_is_distinct_and_compares_mean_intensities():
    stack = np.random.default_rng(0).integers(0, 256, (3, 7, 8), np.uint8)
    nodes, masks = every_node(feature_pool(8, 7, True)), set()
    contrast = 30 * stack[:, 1:-1, 1:-1].std(axis=(1, 2))
    for node, values in zip(nodes, Patches(stack).values(nodes), strict=True):
        mask = np.zeros((7, 8))
        for (x, y, width, height), weight in zip(node["rects"], node["weights"], strict=True):
            mask[y : y + height, x : x + width] += weight
        masks.add(mask.tobytes())
        difference = stack[:, mask > 0].mean(axis=1) - stack[:, mask < 0].mean(axis=1)
        assert values == pytest.approx(difference * mask[mask > 0].sum() / contrast, abs=1e-4)
    assert len(masks) == len(nodes)
    assert all(family_of(Feature.within(f, 1, 0, 6, 6).node()[0]) == f for f in FAMILIES)


@seeded(25)
@given(st.integers(0, 10**6), st.sampled_from([2, 9, 70, 400]), st.booleans(), st.booleans())
def test_screening_finds_what_trying_every_threshold_of_every_feature_finds(seed, n, gentle, ties):
    random = np.random.default_rng(seed)
    labels, weights = np.arange(n) % 2 == 0, random.lognormal(0, 1.5, n)
    stack = random.integers(0, 2, (n, 6, 6)) * 120 if ties else random.integers(0, 200, (n, 6, 6))
    stack[labels, 2:4, 1:3] += random.integers(0, 50)
    patches, pool = Patches(stack.astype(np.uint8)), feature_pool(6, 6, seed % 2 == 0)
    weights /= weights.sum()
    feature, threshold = best_stump(pool, patches, labels, weights, gentle, Progress())
    (values,), table = patches.values(feature.node()), patches.values(every_node(pool))
    split, signs = split_at(threshold, values, labels, weights), np.where(labels, 1, -1)
    if gentle:
        stump = DecisionTreeRegressor(max_depth=1).fit(table.T, signs, weights)
        ours = np.take(split.votes(True), values >= threshold)
        assert (
            weights @ (ours - signs) ** 2 <= weights @ (stump.predict(table.T) - signs) ** 2 + 1e-9
        )
    else:
        cuts = ((row >= np.unique(row)[1:, None]) != labels for row in table)
        errors = np.concatenate([wrong @ weights for wrong in cuts])
        assert split.error == pytest.approx(np.minimum(errors, 1 - errors).min(), abs=1e-9)


def test_discrete_boosting_follows_the_papers_table(training):
    lesson, stage = TrainingLesson(training, ()), training.stages[-1]
    labels = stage.labels
    weights = np.where(labels, 0.5 / labels.sum(), 0.5 / (~labels).sum())
    for done, (node, values) in enumerate(zip(stage.nodes, stage.values, strict=True)):
        weights /= weights.sum()
        is_right = ((values >= node["threshold"]) == (node["votes"][1] > 0)) == labels
        beta = weights[~is_right].sum() / weights[is_right].sum()
        frame = lesson.frame(lesson.step_of(len(training.stages) - 1, done + 1))
        assert abs(node["votes"]) == pytest.approx(np.log(1 / beta), rel=1e-5)
        assert frame.weights[0] == pytest.approx(weights, rel=1e-4)
        assert frame.histograms.positive.sum() == pytest.approx(weights[labels].sum(), rel=1e-4)
        assert not is_right[frame.gainers].any()
        area = np.trapezoid(frame.roc[:, 1], frame.roc[:, 0])
        assert area == pytest.approx(roc_auc_score(labels, stage.sums(done + 1)))
        weights[is_right] *= beta


def test_stages_meet_their_rates_on_negatives_that_fooled_the_earlier_ones(training):
    for number, stage in enumerate(training.stages):
        windows = stage.samples(training.positives)
        assert len(passing(windows, training.stages[:number])) == len(windows)
        assert is_lively(windows).all()
        passed = [
            len(detect(w, training.cascade, stages=number + 1, min_neighbors=0).boxes)
            for w in windows
        ]
        assert np.mean(passed[:200]) == stage.hit_rate >= 0.995
        assert np.mean(passed[200:]) == stage.false_alarm <= 0.5
    assert not {each.tobytes() for each in training.held_out} & {
        e.tobytes() for e in training.positives
    }


@pytest.mark.parametrize(
    "settings",
    [{}, {"boosting": "gentle", "wide_lines": True, "width": 14}, {"shape": "both", "rounds": 9}],
)
def test_opencv_loads_the_file_and_gives_the_same_boxes(settings, tmp_path):
    trained = train_cascade(STICKER, [WALL, PORTRAIT], **SMALL | settings).cascade
    save_cascade(tmp_path / "cascade.xml", trained)
    assert (load_cascade(tmp_path / "cascade.xml").nodes == trained.nodes).all()
    grey = to_grey(read_image(STICKERS))
    theirs = cv2.CascadeClassifier(str(tmp_path / "cascade.xml")).detectMultiScale(grey, 1.1, 0)
    ours = detect(grey, trained, min_neighbors=0).boxes
    assert len(ours) > 5
    assert sorted(ours.tolist()) == sorted(theirs.tolist())


def test_one_large_classifier_goes_by_the_sign_of_its_votes():
    single = train_cascade(STICKER, WALL, **SMALL, shape="single", rounds=12)
    (stage,) = single.stages
    assert (len(stage.nodes), stage.threshold, single.cost) == (12, 0, 12)
    assert single.false_alarm > stage.false_alarm  # measured on windows that it has not learned
    both = train_cascade(STICKER, WALL, **SMALL | {"stages": 40}, shape="both", rounds=12)
    assert both.stages[-1].is_large  # though the backgrounds were used up long before stage 40
    assert both.cost < single.cost / 2


def test_the_lesson_has_a_step_for_each_round_and_a_playground(training):
    lesson = TrainingLesson(training, ())
    phases = [lesson.frame(step).phase for step in range(len(lesson))]
    assert phases.count(Phase.ROUND) == len(training.cascade.nodes)
    assert phases.count(Phase.MINING) == phases.count(Phase.STAGE) == 4
    frame = lesson.frame(lesson.step_of(1, 1))
    chosen = next(
        f
        for f in feature_pool(12, 12)
        if (f.node()["rects"] == training.stages[1].nodes[0]["rects"]).all()
    )
    assert lesson.try_feature(chosen, frame).histograms.threshold == frame.histograms.threshold


@pytest.mark.realdata
def test_a_cascade_from_real_faces_tells_unseen_faces_from_other_patches():
    folder = DATA / "faces" / "train"
    train, test = np.load(folder / "cbcl_train.npz"), np.load(folder / "cbcl_test.npz")
    size = {"width": 19, "height": 19, "num_pos": 500, "num_neg": 500, "stages": 4}
    result = train_cascade(train["faces"], train["nonfaces"], **size)
    faces, others = (len(passing(test[k], result.stages)) / len(test[k]) for k in test.files)
    assert result.held_out_rate > 0.9
    assert faces > 3 * others
