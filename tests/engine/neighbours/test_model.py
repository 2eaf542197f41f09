"""Predicting and validating, against scikit-learn and the formulas."""

import json

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.decomposition import PCA
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from engine.cli.main import main
from engine.core.errors import StepglassError
from engine.core.messages import Message
from engine.core.progress import Progress
from engine.neighbours import choose_k, cross_validate, predict
from engine.neighbours.encoding import cross_fitted
from engine.neighbours.parameters import ModelParameters, SplitParameters
from engine.neighbours.problem import pose
from engine.neighbours.reduction import correlations
from engine.neighbours.scores import scores_of
from engine.neighbours.splits import Splitter
from engine.neighbours.validation import Learner
from engine.tables import read_table
from tests.samples import ROOT, seeded

SAMPLES = ROOT / "resources" / "samples"
WEIGHTS = {
    "equal": "uniform",
    "rank": lambda d: np.arange(5, 0, -1) + 0 * d,
    "rank_power": lambda d: 0.7 ** np.arange(1, 6) + 0 * d,
    "inverse": lambda d: 1 / (d + 0.1),
    "exp": lambda d: np.exp(-d),
    "distance_power": lambda d: 0.7**d,
}
DISTANCES = {
    "euclid": {},
    "manhattan": {"p": 1},
    "chebyshev": {"metric": "chebyshev"},
    "minkowski": {"p": 3},
    "cosine": {"metric": "cosine"},
}


def made_up(seed=0, rows=150, columns=4, classes=True):
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, columns)) * np.geomspace(1, 100, columns)
    y = x[:, 0] + random.normal(0, 0.5, rows)
    y = np.where(y > 0, "yes", "no") if classes else y
    return pl.DataFrame(x).with_columns(y=y), x, y


def sample(name):
    return read_table(SAMPLES / name).frame


@seeded(40)
@given(
    st.integers(0, 999), st.sampled_from([*WEIGHTS]), st.sampled_from([*DISTANCES]), st.booleans()
)
def test_predictions_equal_scikit_learns(seed, weights, distance, classes):
    frame, x, y = made_up(seed, columns=3 + seed % 8, classes=classes)
    scaling, scaler = [("standard", StandardScaler()), ("min_max", MinMaxScaler()), ("none", None)][
        seed % 3
    ]
    kind = KNeighborsClassifier if classes else KNeighborsRegressor
    theirs = make_pipeline(scaler, kind(5, weights=WEIGHTS[weights], **DISTANCES[distance]))
    expected = theirs.fit(x[:100], y[:100]).predict(x[100:])
    settings = {"k": 5, "weights": weights, "distance": distance, "scaling": scaling}
    ours = predict(frame[:100], "y", frame[100:], **settings).to_list()
    assert ours == (expected.tolist() if classes else pytest.approx(expected))


def test_every_k_from_one_search_equals_a_grid_search_with_scaling_inside_the_folds():
    frame, x, y = made_up(classes=False)
    folds = list(Splitter(SplitParameters()).folds(pose(frame, "y")))
    model, grid = make_pipeline(StandardScaler(), KNeighborsRegressor()), range(12, 0, -1)
    search = GridSearchCV(
        model,
        {"kneighborsregressor__n_neighbors": grid},
        cv=folds,
        scoring="neg_mean_squared_error",
    )
    expected = -search.fit(x, y).cv_results_["mean_test_score"]
    assert choose_k(frame, "y", 12).errors == pytest.approx(expected)


@seeded(20)
@given(st.integers(0, 999), st.sampled_from([0, 1, 3]), st.sampled_from([0, 0.3, 1, 5]))
def test_the_search_over_numbers_and_labels_equals_the_table_of_distances(seed, numbers, weight):
    random = np.random.default_rng(seed)
    cells = np.where(
        random.random((300, numbers)) < 0.3, np.nan, random.integers(0, 9, (300, numbers))
    )
    labels = {name: random.choice(np.array(["a", "b", "c", None]), 300).tolist() for name in "pqy"}
    frame = pl.DataFrame({**{f"x{n}": own for n, own in enumerate(cells.T)}, **labels})
    parameters = ModelParameters(numbers_weight=weight, categories_weight=0.7)
    model = Learner(parameters).fit(pose(frame, "y"), Progress())
    ours, table = model.nearest(model.points, 9, Progress()), model.distances(model.points)
    assert ours.distances == pytest.approx(np.sort(table)[:, :9])
    assert np.take_along_axis(table, ours.ids, 1) == pytest.approx(ours.distances)


def test_a_correlation_goes_by_the_rows_that_know_both():
    x = made_up()[1] @ np.triu(np.ones((4, 4)))
    x[x[:, 0] > 0.5, 1] = x[::3, 2] = np.nan
    known = ~np.isnan(x[:, 1] + x[:, 2])
    assert correlations(x, x)[1, 2] == pytest.approx(np.corrcoef(x[known].T)[1, 2])


def test_pca_equals_scikit_learns():
    frame, x, y = made_up(classes=False)
    theirs = make_pipeline(StandardScaler(), PCA(2), KNeighborsRegressor(7)).fit(x[:99], y[:99])
    ours = predict(frame[:99], "y", frame[99:], reduce="pca", keep=2).to_numpy()
    assert ours == pytest.approx(theirs.predict(x[99:]))


def test_ties_duplicates_zero_vectors_gaps_and_too_large_a_k():
    frame = pl.DataFrame({"x": [0.0, 0, 1, 3, None], "y": ["b", "a", "a", "b", "b"]})

    def at(x, **settings):
        new = pl.DataFrame({"X": [x]}, {"X": pl.Float64})
        return predict(frame, "y", new, scaling="none", **settings).item()

    assert at(0, k=1) == "b"  # of equally near rows, the earlier
    assert (at(2.9, k=2), at(1.9, k=2)) == ("b", "a")  # a tie goes to the nearest
    assert at(1, k=99) == "a"  # every row that can be compared
    assert at(None) == "b"  # none can: the commonest class
    assert at(0, k=1, distance="cosine") == "b"
    assert at(1e6, k=2, weights="exp") == "b"  # weights do not vanish far away


def test_a_category_never_gets_its_own_rows_target():
    random = np.random.default_rng(0)
    codes, values = random.integers(0, 30, 90), random.normal(size=(90, 1))
    changed = values + 100 * (np.arange(90) == 7)[:, None]
    assert cross_fitted(codes, values)[7] == cross_fitted(codes, changed)[7]
    noise = pl.DataFrame(
        {
            "c": [f"c{each}" for each in random.integers(0, 150, 600)],
            "y": random.integers(0, 2, 600),
        }
    )
    assert cross_validate(noise, "y", categories="mean")["accuracy"].score < 0.56
    by_place = cross_validate(
        sample("flats.csv"), "Price", columns=["Building"], categories="mean", mean_of="East"
    )
    assert by_place["mae"].score < 0.9 * by_place["mae"].baseline


def test_selection_inside_the_folds_finds_nothing_in_noise():
    frame = pl.DataFrame(np.random.default_rng(1).normal(size=(80, 1500))).with_columns(
        y=np.arange(80) % 2
    )
    assert cross_validate(frame, "y", reduce="correlation", keep=20)["accuracy"].score < 0.65


def test_strings_alone_correct_spelling_and_learned_weights_silence_a_useless_group():
    typos, new = sample("typos.csv"), pl.DataFrame({"Typed": ["NIEGHBOR", "distnse"]})
    assert predict(typos, "Meant", new, k=3).to_list() == ["neighbour", "distance"]
    noisy = typos.with_columns(a=np.random.default_rng(0).normal(size=len(typos)) * 99)
    settings = {"columns": ["Typed", "a"], "scaling": "none", "k": 3}
    plain, learned = (
        cross_validate(noisy, "Meant", learn_weights=each, **settings) for each in (False, True)
    )
    assert learned["accuracy"].score > 0.85 > 2 * plain["accuracy"].score
    texts = pl.DataFrame(
        {
            "t": [f"the {w} was {n}" for w in ("cat", "bus") for n in range(9)],
            "y": ["pet"] * 9 + ["ride"] * 9,
        }
    )
    model = Learner(ModelParameters()).fit(pose(texts, "y"), Progress())
    assert list(model.group_weights) == ["sets"]
    assert predict(texts, "y", pl.DataFrame({"t": ["Bus, late"]})).item() == "ride"


@seeded(60)
@given(st.integers(2, 60), st.integers(2, 9), st.integers(0, 99))
def test_every_split_keeps_its_promise(rows, count, seed):
    random = np.random.default_rng(seed)
    keys, y = np.append([0, 1], random.integers(0, 8, rows))[:rows], random.integers(0, 2, rows)
    problem = pose(pl.DataFrame({"x": random.random(rows), "g": keys, "y": y.astype(str)}), "y")
    for scheme in ("stratified", "k_fold", "hold_out", "leave_one_out", "time", "group"):
        folds = list(
            Splitter(SplitParameters(split=scheme, folds=count, seed=seed), "g").folds(problem)
        )
        tested = np.concatenate([test for _, test in folds])
        assert len(set(tested)) == len(tested)
        assert len(tested) == rows or scheme in ("hold_out", "time")
        for train, test in folds:
            assert len(train) and len(test) and not set(train) & set(test)
            assert scheme != "time" or keys[train].max() < keys[test].min()
            assert scheme != "group" or not set(keys[train]) & set(keys[test])
        assert scheme != "stratified" or np.ptp([y[test].sum() for _, test in folds]) <= 1


@pytest.mark.parametrize(
    ("name", "target", "split", "by"),
    [("sales.csv", "Sales", "time", "Day"), ("flats.csv", "Price", "group", "Building")],
)
def test_a_random_split_flatters_on_the_samples(name, target, split, by):
    honest, random = (
        cross_validate(sample(name), target, split=s, by=by) for s in (split, "k_fold")
    )
    assert honest["mae"].score > 2 * random["mae"].score


@pytest.mark.parametrize("classes", [2, 4])
def test_scores_equal_scikit_learns_or_say_why_not(classes):
    random = np.random.default_rng(classes)
    truth, guess = np.minimum(*random.integers(0, classes, (2, 2, 200))).astype(float)
    problem = pose(pl.DataFrame({"x": random.random(200), "y": truth}), "y")
    average = "binary" if classes == 2 else "macro"
    expected = metrics.precision_recall_fscore_support(truth, guess, average=average)[:3]
    assert list(scores_of(truth, guess, problem).values()) == pytest.approx(
        [metrics.accuracy_score(truth, guess), *expected]
    )
    problem = pose(problem.frame, "y", task="number")
    theirs = (
        metrics.mean_squared_error,
        metrics.mean_absolute_error,
        metrics.mean_squared_log_error,
        metrics.mean_absolute_percentage_error,
    )
    assert list(scores_of(truth + 1, guess, problem).values()) == pytest.approx(
        [each(truth + 1, guess) for each in theirs]
    )
    undefined = scores_of(truth - 1, guess, problem)
    assert isinstance(undefined["msle"], Message)
    assert "true value of 0" in str(undefined["mape"])


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"split": "time"}, "Choose the column"),
        ({"split": "time", "by": "y"}, "needs a date or a number"),
        ({"columns": ["nope"]}, "no column named"),
        ({"k": 0}, "from 1 to"),
    ],
)
def test_a_wrong_request_says_why(settings, complaint):
    with pytest.raises(StepglassError, match=complaint):
        cross_validate(made_up()[0], "y", **settings)


def test_the_command_validates_chooses_predicts_and_searches(tmp_path, capsys):
    def run(*words):
        assert main(["neighbours", *map(str, words)]) == 0
        return capsys.readouterr().out

    rare = json.loads(run(SAMPLES / "rare.csv", "--target", "Result", "--k", 25, "--json"))[
        "scores"
    ]
    assert rare["accuracy"]["score"] == rare["accuracy"]["baseline"] == 0.99
    assert "no row was called positive" in rare["precision"]["why"]
    penguins, out = SAMPLES / "penguins.csv", tmp_path / "out.csv"
    assert "Accuracy: 9" in run(
        penguins,
        "--target",
        "species",
        "--choose-k",
        15,
        "--predict",
        penguins,
        "--predictions",
        out,
    ).replace("100", "9")
    written = pl.read_csv(out, infer_schema=False)
    assert (written["Predicted species"] == written["species"]).mean() > 0.97
    np.save(tmp_path / "points.npy", [[0.0, 0], [3, 4], [0, 0]])
    found = json.loads(run(tmp_path / "points.npy", "--k", 5, "--index", "kd_tree", "--json"))
    assert found[2] == {"ids": [0, 2, 1], "distances": [0, 0, 5]}
