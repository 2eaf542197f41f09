import cv2
import numpy as np
import polars as pl
import pytest

from engine.core.errors import StepglassError
from engine.images import encode_png, read_image
from engine.labs.svd import low_rank, photo
from engine.labs.svd.algebra import by_pseudoinverse, real_eigen, rotate_stretch_rotate, rotation
from engine.labs.svd.lab import LAB
from engine.labs.svd.low_rank import layers_of
from engine.labs.svd.matrix import EXAMPLES
from tests.engine.labs.walking import lesson_of, walk
from tests.samples import DATA, PORTRAIT

AWKWARD = (
    "a,same,kind,b,y\n1.5,7,u,2.5,3.1\n,7,v,1.5,4.2\n2.5,7,,0.5,\n4.5,7,u,,1.3\n0.5,7,v,3.5,2.2\n"
)
TABLE_PARTS = [{"part": "pca"}, {"part": "fit", "problem": "table"}]


def table_of(values):
    return {"pca": ("own.csv", pl.DataFrame(values, orient="row").write_csv())}


@pytest.mark.parametrize("seed", range(20))
def test_any_matrix_is_rotate_stretch_rotate(seed):
    matrix = np.random.default_rng(seed).normal(size=(2, 2))
    first, stretch, last = rotate_stretch_rotate(matrix)
    assert rotation(last) @ np.diag(stretch) @ rotation(first) == pytest.approx(matrix)
    assert abs(stretch) == pytest.approx(np.linalg.svd(matrix)[1])
    if np.iscomplex(np.linalg.eigvals(matrix)).any():
        assert real_eigen(matrix) == "complex"
    else:
        values, vectors = real_eigen(matrix)
        assert vectors @ np.diag(values) @ np.linalg.inv(vectors) == pytest.approx(matrix)


@pytest.mark.parametrize("example", EXAMPLES)
def test_both_animations_end_at_the_matrix(example, tmp_path):
    lesson = lesson_of(LAB, part="matrix", example=example)
    assert ("no real" in walk(lesson, tmp_path)) == (example in ("shear", "turn"))
    for each in lesson.maps(len(lesson) - 1):
        assert each == pytest.approx(lesson.matrix)


def test_a_shear_stretches_by_the_golden_ratio_and_has_one_eigenvector():
    shear, golden = np.array([[1.0, 1], [0, 1]]), (1 + 5**0.5) / 2
    assert rotate_stretch_rotate(shear)[1] == pytest.approx([golden, 1 / golden])
    assert real_eigen(shear) == "defective"


@pytest.mark.parametrize("numbers", ["0 0 0 0", "1 0 0 1", "0 1 1 0", "1e90 1 1 1e-90", "0 0 1 0"])
def test_awkward_matrices(numbers, tmp_path):
    a, b, c, d = numbers.split()
    walk(lesson_of(LAB, choices={"matrix-general": ((a, b), (c, d))}, part="matrix"), tmp_path)


@pytest.mark.parametrize("exact_up_to", [640, 0])
@pytest.mark.parametrize("is_grey", [False, True])
def test_layers_match_numpy_and_their_errors_are_exact(exact_up_to, is_grey, monkeypatch):
    monkeypatch.setattr(low_rank, "EXACT_UP_TO", exact_up_to)
    picture = read_image(PORTRAIT)[::5, ::5, 0 if is_grey else slice(None)]
    layers, matrix = layers_of(picture, 20), picture.reshape(len(picture), -1).astype(float)
    assert layers.singular == pytest.approx(np.linalg.svd(matrix, compute_uv=False)[:20], rel=1e-3)
    for rank in (1, 7, 20):
        error = np.linalg.norm(matrix - layers.columns[:, :rank] @ layers.rows[:rank])
        assert layers.errors()[rank - 1] == pytest.approx(error / np.linalg.norm(matrix), rel=1e-5)
    assert layers.numbers(7) == 7 * (sum(matrix.shape) + 1)


def test_the_screen_is_small_but_the_figures_and_the_export_are_the_full_photos(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(photo, "_SCREEN", (40, 40))
    picture = read_image(PORTRAIT)[:480:4, :480:3] // 2 + 64  # so that no pixel is clipped
    lesson = lesson_of(LAB, {"photo": ("own.png", encode_png(picture))}, rank=6)
    walk(lesson, tmp_path)
    saved, shown = read_image(tmp_path / "rebuilt.png"), lesson.frame(5).main.pixels[:, :40]
    error = np.linalg.norm(saved - picture.astype(float)) / np.linalg.norm(picture)
    assert lesson.errors[5] == pytest.approx(error, rel=0.01)
    assert lesson.storage[5] == 6 * (120 + 480 + 1) / picture.size
    assert abs(cv2.resize(saved, (40, 30), interpolation=cv2.INTER_AREA) - 1.0 * shown).max() <= 1


def test_the_sample_photo(tmp_path):
    assert walk(lesson_of(LAB), tmp_path).startswith("Rank 24 stores 6.3%")


@pytest.mark.parametrize("shape", [(1, 1), (1, 2000, 3), (900, 1), (9, 7, 3)])
@pytest.mark.parametrize("level", [0, 200])
def test_awkward_photos(shape, level, tmp_path):
    walk(
        lesson_of(LAB, {"photo": ("own.png", encode_png(np.full(shape, level, np.uint8)))}),
        tmp_path,
    )


@pytest.mark.parametrize("seed", range(15))
def test_the_pseudoinverse_matches_numpy_at_any_shape_and_rank(seed):
    rng = np.random.default_rng(seed)
    rows, inner, columns = rng.integers(1, 9, 3)
    a, b = rng.normal(size=(rows, inner)) @ rng.normal(size=(inner, columns)), rng.normal(size=rows)
    assert by_pseudoinverse(a, b).weights() == pytest.approx(np.linalg.lstsq(a, b)[0])


def test_what_the_three_problems_show():
    tall, wide, ill = (lesson_of(LAB, part="fit", problem=each) for each in ("tall", "wide", "ill"))
    assert tall.ours == pytest.approx(tall.theirs)
    for weights in (wide.solution.weights(), wide.rival):
        assert wide.problem.a @ weights == pytest.approx(wide.problem.b)
    assert np.less(wide.ours, wide.theirs).all()
    assert min(ill.ours) > 6 and max(ill.theirs) < 2


@pytest.mark.parametrize("problem", ["tall", "wide", "ill", "table"])
@pytest.mark.parametrize("terms", [4, 20])
def test_every_step_of_least_squares(problem, terms, tmp_path):
    walk(lesson_of(LAB, part="fit", problem=problem, terms=terms), tmp_path)


def test_exported_weights_are_in_the_tables_units(tmp_path):
    inputs = np.random.default_rng(0).normal(50, [1, 20], (30, 2))
    files = table_of(np.column_stack([inputs, 7 + inputs @ [2, -3]]))
    walk(lesson_of(LAB, files, part="fit", problem="table"), tmp_path)
    weights = pl.read_csv(tmp_path / "weights.csv")["pseudoinverse"].to_list()
    assert weights == pytest.approx([7, 2, -3])


def test_pca_matches_scikit_learn(tmp_path):
    from sklearn.decomposition import PCA

    rng = np.random.default_rng(0)
    values = rng.normal(size=(40, 4)) @ rng.normal(size=(4, 4)) + 9
    lesson, theirs = (
        lesson_of(LAB, table_of(values), part="pca", standardise=False),
        PCA().fit(values),
    )
    walk(lesson, tmp_path)
    assert lesson.variances == pytest.approx(theirs.explained_variance_)
    assert lesson.scores == pytest.approx(theirs.transform(values))


def test_components_of_noise_keep_little_of_held_out_rows(tmp_path):
    lesson = lesson_of(LAB, table_of(np.random.default_rng(0).normal(size=(12, 30))), part="pca")
    assert np.mean(lesson.held_out) < lesson.shares[:2].sum() / 2
    assert "2 components of 4 keep 88" in walk(lesson_of(LAB, part="pca"), tmp_path)


@pytest.mark.parametrize("part", TABLE_PARTS)
def test_awkward_tables(part, tmp_path):
    walk(lesson_of(LAB, {"fit": ("own.csv", AWKWARD)}, **part), tmp_path)
    walk(lesson_of(LAB, table_of(np.random.default_rng(0).normal(size=(5, 9))), **part), tmp_path)
    for text in ("a,b\n1.5,2.5\n", "a\n1.5\n2.5\n3.5\n4.5\n5.1\n", "a,b\n" + "1.5,2.5\n" * 9):
        with pytest.raises(StepglassError):
            lesson_of(LAB, {"pca": ("own.csv", text)}, **part)


@pytest.mark.realdata
@pytest.mark.parametrize("part", TABLE_PARTS)
def test_a_real_table(part, tmp_path):
    content = (DATA / "tables/missing/boys.csv").read_bytes()
    walk(lesson_of(LAB, {"pca": ("boys.csv", content)}, **part), tmp_path)
