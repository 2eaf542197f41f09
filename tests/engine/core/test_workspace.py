import json
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

from engine.core import workspace
from engine.core.errors import StepglassError
from engine.core.sources import Source, as_source, stream_hash
from engine.core.workspace import load_workspace, network_shares, save_workspace
from tests.fuzzing import refused_under_cap


@pytest.fixture
def photo(tmp_path):
    path = tmp_path / "private folder" / "фото.png"
    path.parent.mkdir()
    path.write_bytes(b"pixels" * 100)
    return path


def write_by_hand(path, state, version=1, **members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        index = {"format": "stepglass", "version": version, "state": state}
        archive.writestr("workspace.json", json.dumps(index))
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def test_inputs_travel_inside_without_their_paths(tmp_path, photo):
    path = tmp_path / "a.stepglass"
    assert save_workspace(path, {"inputs": [as_source(photo), Source("b", b"b")], "k": 3}) == 0
    photo.unlink()
    assert load_workspace(path) == {
        "inputs": [Source("фото.png", b"pixels" * 100), Source("b", b"b")],
        "k": 3,
    }
    assert b"private folder" not in zipfile.ZipFile(path).read("workspace.json")


def test_a_large_input_is_linked_and_a_change_is_noticed(tmp_path, photo, monkeypatch):
    monkeypatch.setattr(workspace, "EMBED_BYTES", 100)
    path = tmp_path / "a.stepglass"
    assert save_workspace(path, {"input": as_source(photo)}) == 1
    linked = load_workspace(path)["input"]
    assert linked.read(limit=1000) == photo.read_bytes()
    photo.write_bytes(b"PIXELS" * 100)
    with pytest.raises(StepglassError, match="has changed since"):
        linked.open()


def test_a_missing_input_does_not_stop_the_saving(tmp_path, photo):
    source, path = as_source(photo), tmp_path / "a.stepglass"
    photo.unlink()
    save_workspace(path, {"input": source, "k": 3})
    assert load_workspace(path)["k"] == 3


@pytest.mark.parametrize("guess", ["", None, "0" * 64])
def test_a_workspace_cannot_pull_in_a_file_by_naming_it(tmp_path, photo, guess):
    named = {"input": {"$input": "x.png", "path": str(photo), "hash": guess}}
    state = load_workspace(write_by_hand(tmp_path / "theirs.stepglass", named))
    save_workspace(tmp_path / "mine.stepglass", state)
    assert zipfile.ZipFile(tmp_path / "mine.stepglass").namelist() == ["workspace.json"]


@pytest.mark.parametrize(
    ("path", "is_remote"),
    [
        *((each + r"host\share\a.png", True) for each in ("\\\\", "//", "/\\", "\\??\\UNC\\")),
        (r"\\?\UNC\host\share\a.png", True),
        (r"C:\photos\a.png", False),
        ("/photos/a.png", False),
    ],
)
def test_inputs_on_other_computers_are_found_by_their_names_alone(path, is_remote):
    shares = network_shares({"tabs": [{"input": Source("a.png", Path(path))}]})
    assert ["host" in each for each in shares] == [True] * is_remote


def test_a_lesson_cannot_name_a_file_even_with_its_hash(tmp_path, photo):
    with photo.open("rb") as stream:
        named = {"$input": "x.png", "path": str(photo), "hash": stream_hash(stream)}
    with pytest.raises(StepglassError, match="must hold its inputs"):
        load_workspace(write_by_hand(tmp_path / "theirs.stepglass", {"lesson": named}))


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory")
def test_bombs_are_refused_at_once(tmp_path):
    texts = {"deep": "[" * 10**6, "wide": " " * (workspace.MAX_JSON_BYTES + 1)}
    for name, text in texts.items():
        with zipfile.ZipFile(
            tmp_path / name, "w", zipfile.ZIP_DEFLATED, compresslevel=1
        ) as archive:
            archive.writestr("workspace.json", text)
    with zipfile.ZipFile(write_by_hand(tmp_path / "large", {}), "a") as archive:
        archive.writestr("inputs/0", "")
        archive.getinfo("inputs/0").file_size = 2**31
    imports = "from pathlib import Path; from engine.core.workspace import load_workspace"
    paths = [tmp_path / name for name in ("deep", "wide", "large")]
    deep, *others = refused_under_cap(imports, "load_workspace(Path(path))", paths, megabytes=50)
    assert "damaged" in deep and all("more than the limit" in each for each in others)


def test_a_name_cannot_lead_into_another_folder(tmp_path):
    named = {"input": {"$input": "../..\\up/x.png", "member": "m"}}
    assert load_workspace(write_by_hand(tmp_path / "a", named, m="x"))["input"].name == "x.png"


def test_a_newer_version_and_an_oversized_file_are_named(tmp_path, monkeypatch):
    with pytest.raises(StepglassError, match="newer Stepglass"):
        load_workspace(write_by_hand(tmp_path / "a", {}, version=2))
    monkeypatch.setattr(workspace, "MAX_UNPACKED_BYTES", 10_000)
    with pytest.raises(StepglassError, match="more than the limit"):
        load_workspace(write_by_hand(tmp_path / "a", {}, filler="0" * 20_000))


def test_any_damage_gives_the_same_state_or_a_message(tmp_path):
    path, state = tmp_path / "a.stepglass", {"input": Source("b", b"bytes"), "k": [1, 2]}
    save_workspace(path, state)
    whole, rng, refused = path.read_bytes(), np.random.default_rng(0), 0
    for _ in range(400):
        damaged = bytearray(whole[: rng.choice([len(whole), rng.integers(1, len(whole))])])
        damaged[rng.integers(len(damaged))] = rng.integers(256)
        path.write_bytes(damaged)
        try:
            assert load_workspace(path) == state
        except StepglassError:
            refused += 1
    assert refused > 200
