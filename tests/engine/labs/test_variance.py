"""The lab on the target's variance."""

import numpy as np
import polars as pl
import pytest
from scipy.stats import norm

from engine.core.errors import StepglassError
from engine.core.progress import Progress
from engine.core.sources import as_source, sample_source, typed_source
from engine.labs.lab import Given
from engine.labs.variance import losses
from engine.labs.variance.estimates import (
    Estimate,
    coverage,
    from_moments,
    interval_score,
    rows_to_ask,
    two_models,
)
from engine.labs.variance.lab import LAB
from engine.labs.variance.sample import journeys, true_mean_and_deviation
from tests.samples import DATA

PARTS = ["middle", "two", "network", "ask"]
BRIEF = {"epochs": 3, "rounds": 2, "repeats": 2}


def run(source=None, choices=None, progress=None, **settings):
    if isinstance(source, pl.DataFrame):
        source = typed_source("own.csv", source.write_csv())
    given = Given({"table": source} if source else {}, choices or {})
    return LAB.run(given, LAB.settings.changed(**settings), progress or Progress())


def walk(lesson, folder):
    captions = set()
    for step in range(len(lesson)):
        view = lesson.view(step, (None, 3, 10**6)[step % 3])
        captions.add(str(view.caption))
        words = " ".join(map(str, [view.caption, *view.formula, *view.notes]))
        assert not {"nan", "inf"} & set(words.split())
        assert max(view.lines) < len(lesson.pseudocode)
        assert np.isfinite(view.main.extent).all()
    assert len(captions) == len(lesson) > 1
    for output in lesson.outputs:
        output.write(folder / output.file_name)
        assert pl.read_csv(folder / output.file_name).height


def test_the_worked_example_of_the_two_losses():
    values = np.array([1.0, 2, 3, 4, 100])
    assert losses.downhill(losses.squared_slope, values, 50)[-1] == pytest.approx(22)
    assert losses.downhill(losses.absolute_slope, values, 50)[-1] == pytest.approx(3)


@pytest.mark.parametrize("seed", range(5))
def test_each_slope_is_its_loss_s_and_leads_to_the_mean_or_the_median(seed):
    rng = np.random.default_rng(seed)
    values, at = rng.lognormal(size=2 * rng.integers(1, 40) + 1), rng.uniform(0, 3)
    for loss, slope, middle in (
        (losses.squared, losses.squared_slope, np.mean),
        (losses.absolute, losses.absolute_slope, np.median),
    ):
        numeric = (loss(at + 1e-6, values) - loss(at - 1e-6, values)) / 2e-6
        assert slope(at, values) == pytest.approx(numeric, abs=1e-6)
        assert losses.downhill(slope, values, 50)[-1] == pytest.approx(middle(values))


def test_the_gaussian_loss_is_scipy_s_log_density():
    rng = np.random.default_rng(0)
    outputs, targets = rng.normal(size=(2, 9, 2)), rng.normal(size=(2, 9))
    mean, precision = losses.mean_and_precision(outputs)
    expected = -norm.logpdf(targets, mean, precision**-0.5).mean(axis=1) - np.log(2 * np.pi) / 2
    assert losses.gaussian_loss(outputs, targets)[0] == pytest.approx(expected)


def test_a_negative_difference_is_clipped_and_a_band_is_scored():
    estimate = from_moments(np.array([2.0, 3]), np.array([8.0, 7]))
    assert (estimate.difference.tolist(), estimate.variance.tolist()) == ([4, -2], [4, 0])
    assert estimate.band(0.9)[1] == pytest.approx([norm.ppf(0.95, 2, 2), 3])
    score = interval_score(estimate, np.array([2.0, 4]), 0.9)
    assert score == pytest.approx((4 * norm.ppf(0.95) + 20) / 2)


def test_two_neighbour_models_give_the_variance_of_the_nearest_answers():
    rng = np.random.default_rng(0)
    known, answers, asked = rng.normal(size=(60, 2)), rng.normal(9, 2, 60), rng.normal(size=(8, 2))
    nearest = answers[np.linalg.norm(asked[:, None] - known, axis=2).argsort()[:, :6]]
    estimate = two_models(known, answers, asked, "neighbours", 10)
    assert estimate.mean == pytest.approx(nearest.mean(axis=1))
    assert estimate.difference == pytest.approx(nearest.var(axis=1))


def test_the_true_band_holds_its_share_everywhere_and_one_width_does_not():
    rng = np.random.default_rng(0)
    mean, deviation = true_mean_and_deviation(rng.uniform(0, 24, 20_000))
    variance = deviation**2
    found = coverage(Estimate(mean, variance), rng.normal(mean, deviation), 0.8, variance.mean())
    assert found.by_group[0] == pytest.approx(0.8, abs=0.02)
    assert found.by_group[1, 0] > 0.99 and found.by_group[1, -1] < 0.6


def test_rows_are_asked_for_in_proportion_to_their_variance():
    rng, variance = np.random.default_rng(0), np.array([1.0, 0, 6, 3])
    drawn = [rows_to_ask(variance, 1, False, rng)[0] for _ in range(3000)]
    assert np.bincount(drawn) / 3000 == pytest.approx(variance / 10, abs=0.03)
    assert rows_to_ask(variance, 2, True, rng).tolist() == [2, 3]


def test_the_network_finds_the_sample_s_noise_and_streams(tmp_path):
    lesson = run(progress=(progress := Progress()))
    walk(lesson, tmp_path)
    assert len(progress.so_far) == len(lesson) - 1
    bands = pl.read_csv(tmp_path / "bands.csv")
    _, deviation = true_mean_and_deviation(journeys()[:, 0].to_numpy())
    assert np.median(np.abs(bands["variance"].to_numpy() ** 0.5 / deviation - 1)) < 0.2
    inside = bands.filter("held_out").select(pl.col("target").is_between("low", "high"))
    assert inside.mean().item() == pytest.approx(lesson.epochs[-1].measured.seeds[0].share[0])
    assert "better than" in str(lesson.frame(len(lesson) - 1).notes[0])


def test_the_other_parts_make_their_points_on_the_sample(tmp_path):
    middle, two, ask = (run(part=part) for part in ("middle", "two", "ask"))
    for lesson in (middle, two, ask, run(part="two", model="trees", centred=True, repeats=2)):
        walk(lesson, tmp_path)
    moved = run(part="middle", strays=10).guesses[0, -1] - middle.guesses[0, -1]
    assert moved[0] > 10 * moved[1] > 0
    assert two.clipped.min() > 0
    assert not run(part="two", model="neighbours", repeats=2).clipped.any()
    assert "ahead" in str(ask.frame(len(ask) - 1).notes[0])
    asked = ask.rounds[-1].known[0]
    assert len(set(asked)) == 70 and not set(asked) & set(ask.problem.splits[0][1])


@pytest.mark.parametrize("part", ["two", "network", "ask"])
def test_held_out_answers_do_not_reach_the_estimate(part):
    def estimate(frame):
        lesson = run(frame, part=part, **BRIEF)
        last = lesson if part == "two" else getattr(lesson, "epochs", None) or lesson.rounds
        return lesson.problem, (last if part == "two" else last[-1]).estimate

    frame = journeys().head(120)
    problem, before = estimate(frame)
    is_held = np.isin(np.arange(120), problem.splits[0][1])
    _, after = estimate(frame.with_columns(pl.col("minutes") + pl.Series(50.0 * is_held)))
    assert np.array_equal(before.difference, after.difference)


def awkward_tables():
    noise = np.random.default_rng(0).normal(size=24)
    yield pl.DataFrame({"alone": noise})
    yield pl.DataFrame({"kind": ["a", "b", None] * 8, "same": 1, "y": 1e9 + noise})
    yield pl.DataFrame({"x": [2.5] + [None] * 22 + [1.5], "y": [0.0] * 23 + [1e-9]})
    yield pl.DataFrame({"day": [f"2020-01-{day + 1:02}" for day in range(24)], "y": noise})


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("part", PARTS)
def test_every_step_on_own_and_awkward_tables(part, tmp_path):
    for table in awkward_tables():
        walk(run(table, part=part, **BRIEF), tmp_path)
    choices = {"target": "bill_length_mm", "along": "gone"}
    lesson = run(sample_source("penguins.csv"), choices, part=part, **BRIEF)
    walk(lesson, tmp_path)
    assert lesson.problem.target == "bill_length_mm"


def test_what_it_cannot_use_is_refused_in_plain_words():
    for table, choices, words in (
        (journeys().head(5), {}, "at least 20"),
        (pl.DataFrame({"kind": ["a", "b"] * 15, "same": 3}), {}, "numbers that vary"),
        (journeys(), {"inputs": ()}, "No input column varies"),
    ):
        with pytest.raises(StepglassError, match=words):
            run(table, choices)


@pytest.mark.realdata
def test_the_band_holds_about_its_share_of_real_temperatures():
    lesson = run(as_source(DATA / "tables/series/melbourne_min_temp.csv"), epochs=4, repeats=2)
    assert lesson.epochs[-1].measured.seeds[0].share[0] == pytest.approx(0.9, abs=0.04)
