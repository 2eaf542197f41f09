import numpy as np
import polars as pl
import pytest

from engine.core.errors import StepglassError
from engine.core.progress import Progress
from engine.labs.lab import Given
from engine.labs.ranks import losses
from engine.labs.ranks.comparing import leader
from engine.labs.ranks.inputs import alpha_of
from engine.labs.ranks.lab import LAB
from engine.labs.ranks.losses import measures, only, rank_loss, true_ranks
from tests.engine.labs.walking import lesson_of, walk
from tests.samples import DATA

AWKWARD = "a,same,side,kind\n" + "".join(
    f"{'' if row % 5 == 0 else row % 3 + row / 99},7,{'uv'[row % 2]},{kind}\n"
    for row, kind in enumerate(["x", "=y", "z", ""] * 4)
)


def random_case(seed, rows=6, classes=7):
    rng = np.random.default_rng(seed)
    return (
        rng.normal(size=(rows, classes)),
        rng.integers(classes, size=rows),
        rng.random(classes - 1),
    )


def test_the_worked_example_in_which_ties_do_not_count():
    ranks = true_ranks(np.array([[3.0, 2, 2, 1]] * 4), np.arange(4))
    assert ranks.tolist() == [1, 2, 2, 4]
    assert rank_loss(np.array([4.0, 2, 1]), ranks).tolist() == [0, 4, 4, 7]


def test_three_alphas_give_the_three_measures():
    from sklearn.metrics import coverage_error, top_k_accuracy_score

    scores, labels, _ = random_case(0, 200)
    ranks = true_ranks(scores, labels)
    theirs = [1 - top_k_accuracy_score(labels, scores, k=k) for k in (1, 3)]
    theirs.append(coverage_error(np.eye(7)[labels], scores))
    assert measures(ranks, 3) == pytest.approx(theirs)
    ours = [rank_loss(alpha, ranks).mean() for alpha in (only(1, 7), only(3, 7), np.ones(6))]
    assert np.add(ours, [0, 0, 1]) == pytest.approx(theirs)


@pytest.mark.parametrize("seed", range(10))
def test_the_smooth_loss_is_a_bound_and_both_gradients_are_right(seed):
    scores, labels, alpha = random_case(seed)
    loss = rank_loss(alpha, true_ranks(scores, labels)).mean()
    assert losses.smooth_loss(scores, labels, alpha) >= loss
    drawn = losses.warp_draw(scores, labels, alpha, np.random.default_rng(seed))
    nudges = 1e-6 * np.eye(scores.size).reshape(-1, *scores.shape)
    for value, gradient, rest in (
        (losses.smooth_loss, losses.smooth_gradient, (labels, alpha)),
        (losses.warp_loss, losses.warp_gradient, (labels, *drawn)),
    ):
        slopes = [(value(scores + d, *rest) - value(scores - d, *rest)) / 2e-6 for d in nudges]
        assert gradient(scores, *rest).ravel() == pytest.approx(slopes, abs=1e-7)


def test_warp_draws_close_rivals_with_the_weight_that_theory_gives():
    scores, labels = np.tile([0.5, 0, -0.5, *[-9] * 8], (20_000, 1)), np.ones(20_000, int)
    rivals, weights = losses.warp_draw(scores, labels, np.ones(10), np.random.default_rng(0))
    assert set(rivals[weights > 0]) == {0, 2}
    expected = sum(0.2 * 0.8 ** (draws - 1) * (10 // draws) for draws in range(1, 11))
    assert weights.mean() == pytest.approx(expected, rel=0.02)


def test_on_the_sample_each_alpha_wins_its_own_measure(tmp_path):
    progress = Progress()
    lesson = LAB.run(Given(), LAB.settings, progress)
    assert "error rate: only α₁; on the top 5: only α₅; on mean rank: all equal" in walk(
        lesson, tmp_path
    )
    assert progress.so_far is lesson
    assert pl.read_csv(tmp_path / "measures.csv").height == 11 * 4 * 3


def test_a_lead_within_its_spread_is_not_called():
    assert leader(np.array([[1.0, 2, 3], [2, 3, 4.1]])) == (0, True)
    assert leader(np.array([[1.0, 2, 3], [3, 2, 1.1]])) == (0, False)


def test_editing_alpha():
    def alpha(weights, *rows):
        return alpha_of(Given(choices={f"alpha-{weights}": rows}), weights, 2, 6)[0].tolist()

    assert alpha("first") == [1, 0, 0, 0, 0]
    assert alpha("top") == [0, 1, 0, 0, 0]
    assert alpha("equal") == [1] * 5
    assert alpha("falling", ("4", "2/i"), ("2", "1/2")) == [0, 0.5, 0.5, 0.5, 0.4]
    for row in (("1", "0"), ("0", "1"), ("1.5", "1"), ("1", "-1"), ("1", "much"), ("9", "1")):
        with pytest.raises(StepglassError):
            alpha("equal", row)


@pytest.mark.parametrize("part", ["training", "rows"])
@pytest.mark.parametrize("surrogate", ["warp", "smooth"])
@pytest.mark.parametrize("files", [None, {"table": ("own.csv", AWKWARD)}])
def test_every_step(part, surrogate, files, tmp_path):
    walk(
        lesson_of(LAB, files, part=part, surrogate=surrogate, epochs=2, classes=5, top=9), tmp_path
    )


def test_the_exported_model_gives_the_exported_ranks(tmp_path):
    labels = np.arange(120) % 6
    values = 50 + 9 * np.eye(6)[labels] + np.random.default_rng(0).normal(0, 3, (120, 6))
    frame = pl.DataFrame(values, orient="row").with_columns(
        kind=pl.Series([f"k{n}" for n in labels])
    )
    walk(lesson_of(LAB, {"table": ("own.csv", frame.write_csv())}, part="rows"), tmp_path)
    weights = pl.read_csv(tmp_path / "weights.csv").drop("column").to_numpy()
    exported = pl.read_csv(tmp_path / "ranks.csv")
    rows = exported["row"].to_numpy() - 2  # the file's first row is the header
    ranks = true_ranks(values[rows] @ weights[:-1] + weights[-1], labels[rows])
    assert ranks.tolist() == exported["rank"].to_list()
    assert ranks.mean() < 1.5


@pytest.mark.parametrize(
    "text", ["a,b\n1.5,x\n2.5,y\n", "k\n" + "x\ny\nz\n" * 4, "a,k\n" + "1,x\n1,y\n1,z\n" * 4]
)
def test_tables_without_anything_to_learn_are_refused(text):
    with pytest.raises(StepglassError):
        lesson_of(LAB, {"table": ("own.csv", text)})


@pytest.mark.realdata
def test_a_real_table(tmp_path):
    content = (DATA / "tables/messy/orange_zoo.tab").read_bytes()
    lesson = lesson_of(LAB, {"table": ("zoo.tab", content)})
    walk(lesson, tmp_path)
    assert lesson.measured(10)[-1, :, 0].mean() < 0.25


@pytest.mark.parametrize("part", ["training", "rows"])
def test_a_shortlist_that_few_classes_cap_is_owned_up_to(part):
    def notes(top):
        lesson = lesson_of(LAB, classes=5, top=top, epochs=1, part=part)
        return " ".join(map(str, lesson.frame(0).notes))

    assert "5 classes, a shortlist of 9 could never miss, so m is 4" in notes(9)
    assert not notes(4)
