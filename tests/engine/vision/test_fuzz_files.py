"""Files from a stranger give a result or plain words, and lead to no other file."""

import io
import json
import random
import struct
import zipfile
import zlib
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from engine.core.errors import StepglassError
from engine.core.progress import Progress
from engine.core.sources import Source
from engine.images import Video, read_image, read_thumbnail
from engine.vision import annotations, detect, load_cascade, stock_cascade
from engine.vision.annotations import Marked, read_list
from engine.vision.cascade_writing import cascade_xml
from engine.vision.feature_trace import FeatureTrace
from engine.vision.report import report_window
from engine.vision.training.checkpoint import load_checkpoint
from engine.vision.training.inputs import Inputs
from engine.vision.training.lesson import TrainingLesson
from engine.vision.training.parameters import TrainParameters
from engine.vision.training.samples import load_samples
from engine.vision.training.vec import write_vec
from tests.engine.vision.oracles import random_cascade_xml, texture
from tests.engine.vision.test_cascade_files import SMALL
from tests.fuzzing import damaged, refused_under_cap, rounds
from tests.samples import write_video

CHECKPOINT = Path(__file__).with_name("version-1.checkpoint")
PICTURE = texture(np.random.default_rng(0), 60, 50)
FEW = TrainParameters(width=8, height=8, num_pos=10, num_neg=10, held_out=0)
ODD = (None, True, -1, 0, 2**31, 10**400, -1e308, float("nan"), "", "../x", [], {}, [0, 5])


def accepted(use, contents):
    """How many of them gave a result."""
    count = 0
    for content in contents:
        with suppress(StepglassError):
            use(content)
            count += 1
    return count


def samples_from(*positives):
    return load_samples(Inputs(positives, (PICTURE,)), FEW, Progress())


@pytest.mark.parametrize("kind", ["trees", "tilted", "lbp"])
def test_damaged_cascades(kind):
    def use(content):
        found = detect(PICTURE, load_cascade(Source("a.xml", content)))
        str(found.trace.caption(len(found.trace) - 1))
        if found.scan.levels:
            trace = FeatureTrace(report_window(found, 0))
            str(trace.caption(len(trace) - 1))

    sound = random_cascade_xml(np.random.default_rng(1), kind, 12, 10).encode()
    assert accepted(use, [sound, *damaged(sound, rounds(40))])


def test_damaged_vec_files(tmp_path):
    write_vec(tmp_path / "a.vec", PICTURE[:24, :8].reshape(3, 8, 8))
    sound = (tmp_path / "a.vec").read_bytes()
    numbers = (-1, 0, 1, 2, 36, 2**31 - 1)
    headers = [struct.pack("<ii", a, b) + sound[8:] for a in numbers for b in numbers]
    contents = [*headers, *damaged(sound, rounds(20))]
    assert accepted(lambda content: samples_from(Marked(source=Source("a.vec", content))), contents)


def test_damaged_lists(tmp_path):
    def use(content):
        (tmp_path / "list.txt").write_bytes(content)
        samples_from(*read_list(tmp_path / "list.txt"))

    Image.fromarray(PICTURE).save(tmp_path / "a b.png")
    sound = b'a b.png 2 1 2 20 20 30 20 -9 12\r\n# no\n"a b.png" 1 5 5 30 30\n'
    assert accepted(use, [sound, *damaged(sound, rounds(25))])


@pytest.mark.filterwarnings("ignore:::PIL")
@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF", "GIF", "WEBP", "BMP", "PPM"])
def test_damaged_pictures(kind):
    def use(content):
        assert (
            read_thumbnail(Source("a", content), 8).size and read_image(Source("a", content)).size
        )

    picture, stream = Image.fromarray(PICTURE[:12, :12]), io.BytesIO()
    (exif := Image.Exif())[274] = 6
    picture.save(stream, kind, exif=exif)
    assert accepted(use, [stream.getvalue(), *damaged(stream.getvalue(), rounds(15))])


def packed(arrays):
    np.savez(stream := io.BytesIO(), **arrays)
    return stream.getvalue()


def with_odd_part(arrays, rng):
    name = rng.choice(["facts", rng.choice(list(arrays))])
    if name != "facts":
        array = arrays[name]
        numbers = (np.full(array.shape, n).astype(array.dtype) for n in (-1, 0, 100, 3 * 10**9))
        odd = [array[:0], array[:1], array.ravel(), array.astype(float), array[None], *numbers]
        return packed(arrays | {name: rng.choice(odd)})
    facts = json.loads(arrays["facts"].item())
    holder = rng.choice([facts, facts["settings"], facts["stages"], *facts["stages"]])
    holder[rng.choice([*holder] if isinstance(holder, dict) else range(len(holder)))] = rng.choice(
        ODD
    )
    return packed(arrays | {"facts": json.dumps(facts)})


def test_damaged_checkpoints():
    with np.load(CHECKPOINT) as file:
        arrays = dict(file)
    identity = json.loads(arrays["facts"].item())["identity"]

    def use(content):
        if (training := load_checkpoint(Source("a", content), identity)) and training.stages:
            lesson = TrainingLesson(training.under(training.parameters), ())
            assert all(str(lesson.caption(step)) for step in range(len(lesson)))
            detect(PICTURE, load_cascade(Source("a.xml", cascade_xml(training.cascade))))

    rng, count = random.Random(0), rounds(60)
    changed = (with_odd_part(arrays, rng) for _ in range(count))
    assert accepted(use, [*changed, *damaged(packed(arrays), count // 2)])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_an_entity_cannot_pull_in_a_file(tmp_path, encoding):
    (tmp_path / "mine.txt").write_text("HAAR")
    doctype = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{(tmp_path / "mine.txt").as_uri()}">]><opencv_s'
    text = SMALL.replace("<opencv_s", doctype).replace("HAAR", "&e;")
    with pytest.raises(StepglassError, match="DOCTYPE"):
        load_cascade(Source("a.xml", text.encode(encoding)))


def test_no_embedded_input_or_name_is_taken_for_a_path(tmp_path):
    Image.fromarray(PICTURE).save(mine := tmp_path / "mine.png")
    for name in ("list.txt", str(mine)):
        with pytest.raises(StepglassError, match="not a picture"):
            samples_from(Marked(source=Source(name, f"{mine}\n".encode())))
    (tmp_path / "mine.xml").write_text(SMALL)
    for name in (str(tmp_path / "mine.xml"), "eye/../haarcascade_eye"):
        with pytest.raises(StepglassError, match="no stock cascade"):
            stock_cascade(name)


@pytest.mark.parametrize("start", ["\\\\elsewhere\\share", "//elsewhere", "\\??\\UNC\\elsewhere"])
def test_a_list_cannot_make_windows_call_another_computer(tmp_path, monkeypatch, start):
    (tmp_path / "list.txt").write_text(f"{start}\\a.png\n")
    with monkeypatch.context() as patch, pytest.raises(StepglassError, match="another computer"):
        patch.setattr(annotations.os.path, "isfile", pytest.fail)
        read_list(tmp_path / "list.txt")


def test_damaged_videos(tmp_path):
    def use(content):
        with closing(Video(Source("a.avi", content))) as video:
            assert video.frame(0).size and 0 <= video.frame_count < 2**31

    sound = write_video(tmp_path / "a.avi", frames=2).read_bytes()
    assert accepted(use, [sound, *damaged(sound, rounds(10))])


def test_a_video_that_sends_ffmpeg_before_its_start_does_not_crash(tmp_path):
    class Unsteady(io.BytesIO):
        def seek(self, offset, whence=0):
            return super().seek(-1 if offset and not whence else offset, whence)

    class Stranger(Source):
        def open(self):
            return Unsteady(self.content)

    with suppress(StepglassError):
        Video(Stranger("a.avi", write_video(tmp_path / "a.avi", frames=30).read_bytes())).frame(0)


def png_of(width, height):
    def chunk(content):
        return (
            struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))
        )

    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(b"IDAT" + zlib.compress(bytes(99)))


def zipped_facts(content):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("facts.npy", content)
    return stream.getvalue()


def test_bombs_are_refused_under_a_cap(tmp_path):
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    tree = f"<_><internalNodes>{'0 0 0 0 ' * 1001}</internalNodes><leafValues>{'1 ' * 1002}"
    huge = {"descr": "<U1", "fortran_order": False, "shape": (2**33,)}
    np.lib.format.write_array_header_1_0(header := io.BytesIO(), huge)
    bombs = [
        ("xml", "DOCTYPE", f'<!DOCTYPE a [<!ENTITY e0 "a">{laughs}]><opencv_storage>&e9;'),
        ("xml", "100 levels", "<opencv_storage>" + "<a>" * 1_000_000),
        ("xml", "2,000,000 tags", "<opencv_storage>" + "<a/>" * 2_000_000),
        ("xml", "in one entry", '<opencv_storage a="' + "a" * 5_000_000),
        ("xml", "in one tree", SMALL.replace("</weakC", tree + "</leafValues></_></weakC")),
        ("txt", "more lines", "#\n" * 1_000_000),
        ("vec", "more samples", struct.pack("<ii4x", 600_000, 1) + bytes(1_800_000)),
        ("png", "megapixels", png_of(20_000, 20_000)),
        ("png", "megapixels", png_of(2**31 - 1, 2**31 - 1)),
        ("png", "longer than", png_of(1, 200_000_000)),
        ("checkpoint", "damaged", zipped_facts(header.getvalue())),
        ("checkpoint", "damaged", zipped_facts(bytes(2**21))),
    ]
    paths = [tmp_path / f"{number}.{bomb[0]}" for number, bomb in enumerate(bombs)]
    for path, (*_, content) in zip(paths, bombs, strict=True):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    imports = """
from engine.core.sources import as_source
from engine.images import read_image
from engine.vision import annotations, load_cascade
from engine.vision.training import checkpoint, vec
readers = dict(
    xml=load_cascade,
    png=read_image,
    txt=lambda source: annotations.read_list(source.path),
    vec=lambda source: vec.read_vec(source, 24, 24),
    checkpoint=lambda source: checkpoint.load_checkpoint(source, ""),
)"""
    call = "readers[path.rpartition('.')[2]](as_source(path))"
    told = refused_under_cap(imports, call, paths, megabytes=200)
    assert all(bomb[1] in message for bomb, message in zip(bombs, told, strict=True)), told
