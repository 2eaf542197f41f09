import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.face_set import PHOTOS, found_at, judge, landmarks_by_photo
from engine.core.progress import Progress
from engine.images import read_image, to_grey
from engine.vision import detect, load_cascade, stock_cascade
from engine.vision.grouping import group_hits
from engine.vision.integral import fill_integrals, resize_part
from engine.vision.stock import STOCK_CASCADES, stock_path
from tests.engine.vision.oracles import opencv_boxes, random_cascade_xml, texture
from tests.samples import DATA, WALL, seeded

seeds = st.integers(0, 2**32)


@pytest.fixture(scope="module")
def wall():
    return to_grey(read_image(WALL))[:301, 100:701]


def assert_same_boxes(path, grey):
    for neighbours in (0, 3):
        ours = detect(grey, load_cascade(path), min_neighbors=neighbours).boxes
        assert sorted(ours.tolist()) == opencv_boxes(path, grey, min_neighbors=neighbours), (
            path.name
        )


def test_every_stock_cascade_is_offered():
    assert {stock_path(name) for name in STOCK_CASCADES} == set(
        stock_path("eye").parent.glob("*.xml")
    )


@pytest.mark.parametrize("name", STOCK_CASCADES)
def test_stock_cascades(name, wall):
    assert_same_boxes(stock_path(name), wall)


@pytest.mark.parametrize(
    ("factor", "smallest", "largest"), [(1.05, 60, 90), (1.3, 0, 50), (2, 0, 400), (1.1, 83, 83)]
)
def test_scale_steps_and_size_ranges(wall, factor, smallest, largest):
    ours = detect(wall, scale_factor=factor, min_neighbors=0, min_size=smallest, max_size=largest)
    sizes = {"minSize": (smallest, smallest), "maxSize": (largest, largest)}
    expected = opencv_boxes(stock_path("frontalface_alt"), wall, factor, 0, **sizes)
    assert sorted(ours.boxes.tolist()) == expected != []


@pytest.mark.parametrize("kind", ["stumps", "trees", "tilted", "lbp"])
@seeded(25)
@given(seed=seeds)
def test_random_cascades_on_random_pictures(tmp_path_factory, kind, seed):
    rng, path = np.random.default_rng(seed), tmp_path_factory.getbasetemp() / "random.xml"
    path.write_text(random_cascade_xml(rng, kind, *rng.integers(6, 26, 2)))
    assert_same_boxes(path, texture(rng, *rng.integers(4, 80, 2)))


@seeded(100)
@given(seed=seeds)
def test_resizing_is_inter_linear_exact(seed):
    rng = np.random.default_rng(seed)
    picture = rng.integers(0, 256, rng.integers(1, 90, 2), np.uint8)
    width, height = map(int, rng.integers(1, 120, 2))
    ours = np.empty((height, width), np.uint8)
    resize_part(picture, width, height, 0, 0, ours)
    assert (
        ours == cv2.resize(picture, (width, height), interpolation=cv2.INTER_LINEAR_EXACT)
    ).all()


@seeded(50)
@given(seed=seeds)
def test_integral_images(seed):
    rng = np.random.default_rng(seed)
    picture = rng.integers(0, 256, rng.integers(1, 60, 2), np.uint8)
    height, width = picture.shape
    table = np.empty((height + 1, 2, width + 2), np.int32)
    fill_integrals(picture, table, False)
    assert (table[..., : width + 1] == np.stack(cv2.integral2(picture), axis=1)).all()


@seeded(150)
@given(seed=seeds, neighbours=st.integers(1, 4))
def test_grouping_is_group_rectangles(seed, neighbours):
    rng = np.random.default_rng(seed)
    count = rng.integers(1, 250)
    sides = rng.choice([10, 11, 20, 22, 24, 27, 60], (count, 1)) + rng.integers(0, 4, (count, 2))
    hits = np.hstack([rng.integers(-5, rng.integers(5, 70), (count, 2)), sides]).astype(np.int32)
    groups = group_hits(hits, np.zeros(count), neighbours, Progress())
    boxes, sizes = cv2.groupRectangles(hits.tolist(), neighbours, 0.2)
    ours = np.column_stack([groups.boxes, groups.sizes])[groups.kept]
    assert sorted(ours.tolist()) == sorted(
        np.column_stack([np.reshape(boxes, (-1, 4)), sizes]).tolist()
    )


@pytest.mark.realdata
def test_every_shared_cascade(wall):
    paths = sorted((DATA / "cascades").glob("*.xml"))
    assert len(paths) >= 10
    for path in paths:
        assert_same_boxes(path, wall)


@pytest.mark.realdata
def test_a_tenth_of_the_test_photos():
    for path in sorted(PHOTOS.iterdir())[::10]:
        assert_same_boxes(stock_path("frontalface_alt"), read_image(path))


def share_found(photos, preset, false_boxes):
    faces, scores, verdicts = landmarks_by_photo(), [], []
    for path in photos:
        found = detect(read_image(path), stock_cascade(), preset=preset)
        scores += found.scores.tolist()
        verdicts += judge(found.boxes, faces[path.name])
    return found_at(scores, verdicts, false_boxes) / sum(len(faces[path.name]) for path in photos)


@pytest.mark.realdata
def test_faces_found_against_false_boxes():
    photos = sorted(PHOTOS.iterdir())
    assert share_found(photos, "standard", 9) >= 0.87
    some = photos[::4]  # the whole curve is in benchmarks/accuracy.py
    assert share_found(some, "thorough", 12) > max(share_found(some, "standard", 12), 0.9)
