"""A damaged .npy file gives points that can be searched, or a plain message."""

import io
import itertools
import pickle
import random
import struct

import numpy as np
import pytest

from engine.core.errors import StepglassError
from engine.core.sources import Source
from engine.neighbours import build_index
from engine.neighbours.search.methods import METHODS
from engine.neighbours.search.npy import read_npy
from tests.fuzzing import damaged, refused_under_cap, rounds

POINTS = np.random.default_rng(0).normal(size=(24, 20)) * 40
KINDS = ["<f8", ">f4", "<f2", "<i2", "|u1", "|b1", np.dtype(np.longdouble).str]
ODD_KINDS = ["|O", "<c16", "<U0", "|V0", "<M8[s]", "a5", "f8,f8", "(3,)f8", "", 7, None, [("a",)]]
ODD_SIZES = [0, 1, 1, 2, 3, 20, 24, -1, True, 2**31, 2**63, 10**400, 1.5, "2", None, (2,)]


def saved(array, version=None):
    stream = io.BytesIO()
    np.lib.format.write_array(stream, array, version)
    return stream.getvalue()


def with_header(text, body=b""):
    return b"\x93NUMPY\x02\x00" + struct.pack("<I", len(text)) + text.encode() + body


def header(shape, kind="<f8", by_columns=False):
    return repr({"descr": kind, "fortran_order": by_columns, "shape": shape})


def with_odd_headers(count):
    draw = random.Random(0)
    for _ in range(count):
        shape = tuple(draw.choices(ODD_SIZES, k=draw.choice([0, 1, 2, 2, 2, 2, 2, 3, 70])))
        text = header(
            shape, draw.choice(3 * KINDS + ODD_KINDS), draw.choice([True, False, True, 1])
        )
        yield with_header(text, draw.choice([POINTS.tobytes(), draw.randbytes(10_000)]))


@pytest.mark.parametrize("kind", KINDS)
def test_every_layout_reads_as_in_numpy(kind):
    for order, version in itertools.product("CF", [(1, 0), (2, 0), (3, 0)]):
        array = abs(POINTS).astype(kind, order)
        assert (read_npy(Source("a.npy", saved(array, version))) == array).all()


def test_what_is_read_can_be_searched():
    count, searched, methods = rounds(60), 0, itertools.cycle(METHODS)
    sound = saved(POINTS), saved(POINTS[:6, :2].astype(">f4", "F"), (2, 0))
    files = *(damaged(each, count) for each in sound), with_odd_headers(count)
    for content in itertools.chain(*files):
        try:
            points = read_npy(Source("a.npy", content))
            index = build_index(points, next(methods))
        except StepglassError as error:
            assert len(str(error)) < 300
            continue
        ids, distances = index.query(points, k=3, effort=10**6)
        assert (distances[:, 0] == 0).all() and ids.max() < len(points)
        searched += 1
    assert searched


def test_a_pickle_is_never_run(tmp_path):
    class Maker:
        def __reduce__(self):
            return (tmp_path / "made").mkdir, ()

    for content in (
        pickle.dumps(Maker()),
        with_header(header((1, 1), "|O"), pickle.dumps(Maker())),
    ):
        with pytest.raises(StepglassError, match="plain numbers"):
            read_npy(Source("a.npy", content))
    assert not (tmp_path / "made").exists()


def test_oversized_files_are_refused_at_once(tmp_path):
    files = [
        (with_header(header((2**24, 100), "|u1")), 2**31, "too large"),  # 13 GB as float64
        (with_header(header((20, 70_000))), 2**24, "too large"),
        (with_header(header((2_000_000, 100))), 1000, "damaged"),  # a promise that it does not keep
        (with_header(header((2**30,), "|u1")), 2**31, "one row each"),
        (b"\x93NUMPY\x02\x00\xff\xff\xff\x7f", 2**31 + 100, "damaged"),  # a header of 2 GB
        (with_header("(" * 9000), 10_000, "damaged"),
        (with_header("-" * 9000 + "1"), 10_000, "damaged"),
    ]
    paths = [tmp_path / f"{number}.npy" for number in range(len(files))]
    for path, (start, size, _) in zip(paths, files, strict=True):
        with path.open("wb") as stream:
            stream.write(start)
            stream.truncate(size)  # a hole, which takes no room on the disk
    imports = "from engine.core.sources import *; from engine.neighbours.search.npy import read_npy"
    said = refused_under_cap(
        imports, "read_npy(as_source(path))", paths, megabytes=100, seconds=0.5
    )
    assert all(words in each for (*_, words), each in zip(files, said, strict=True)), said
