"""A tokenizer.json from a stranger gives a tokenizer that works, or plain words."""

import base64
import json
import random
import sys
import threading
import time

import pytest

from engine.core.errors import Cancelled, StepglassError
from engine.core.progress import Progress
from engine.core.sources import Source
from engine.tokens.files import (
    guard,
    json_text,
    load_tokenizer,
    save_tokenizer,
    save_vocabulary,
    stepping_through,
)
from engine.tokens.files.own import own_document
from engine.tokens.files.plain_rules import are_plain
from engine.tokens.lineage import about_token, lineage
from tests.engine.tokens.test_files import (
    BERT,
    BYTE_LEVEL,
    BYTES,
    KINDS,
    METASPACE,
    PIECES,
    SCORED,
    SPACES,
    added,
    assert_same_ids,
    learned,
    opened,
    written,
)
from tests.fuzzing import damaged, refused_under_cap, rounds

TEXT = "low lowest ab ab, 中 aaaa <x> b\n"
ODD = (None, True, -1, 0, 1, 2**31, 2**70, -1e308, 1e308, 0.5, "", "a", "##", "▁", "\ud800", [], {})
SLOW = r"(?=(a|a){1,17}(?=a)\1b)|a"  # just within the library's limit, at every letter


def sound_files(with_own):
    yield written(BYTES, pre_tokenizer=BYTE_LEVEL, added_tokens=added(260, "<x>"))
    yield written(PIECES, **BERT, added_tokens=added(8, "<x>"))
    yield written(SCORED, pre_tokenizer=METASPACE, decoder=METASPACE)
    for kind in KINDS if with_own else ():  # once damaged, each of these needs a process
        yield json.dumps(own_document(learned(kind).tokenizer))


def with_odd_value(text, rng):
    document = holder = json.loads(text)
    while True:
        key = rng.choice([*holder] if isinstance(holder, dict) else range(len(holder)))
        if not (isinstance(holder[key], dict | list) and holder[key] and rng.random() < 0.9):
            break
        holder = holder[key]
    if isinstance(holder, dict) and rng.random() < 0.3:
        value = holder.pop(key)
        holder[rng.choice(["", "a", "##", key * 2])] = value
    else:
        holder[key] = rng.choice(ODD)
    return json.dumps(document).encode()


def use(content, folder):
    tokenizer = load_tokenizer(Source("t.json", content))
    learning = stepping_through(tokenizer, TEXT)
    for step in {0, len(learning) // 2, len(learning) - 1}:
        view = learning.tokenizer_at(step)
        trace = view.explain(TEXT[:14])
        assert all(str(trace.caption(each)) for each in range(len(trace)))
        assert str(learning.caption(step)) and about_token(
            learning, step, view.shown(view.size - 1)
        )
        lineage(view, view.size - 1)
        view.decode(view.encode(TEXT))
    save_tokenizer(learning.tokenizer_at(0), folder / "t.json")
    for path in save_vocabulary(tokenizer, folder):
        path.unlink()


def test_damaged_files(tmp_path):
    rng, count, used = random.Random(0), rounds(12), 0
    for seed, text in enumerate(sound_files(with_own=count > 12)):
        changed = [with_odd_value(text, rng) for _ in range(count)]
        for content in (*changed, *damaged(text.encode(), count // 2, seed)):
            try:
                use(content, tmp_path)
                used += 1
            except StepglassError:
                pass
            except Exception:
                (tmp_path / "failed.json").write_bytes(content)
                raise
    assert used


@pytest.mark.parametrize(
    ("model", "fault"),
    [
        (SCORED | {"vocab": [["<unk>", 0], ["a", -1e308]]}, "score"),
        (SCORED | {"vocab": [["<unk>", 0], ["a", 1000]]}, "score"),
        (SCORED | {"vocab": [["<unk>", 0], ["a" * 3000, -1]]}, "limit of 2,048"),
        ({"type": "BPE", "vocab": {"a": 0, "": 1}, "merges": [["a", ""]]}, "merge"),
    ],
)
def test_a_model_that_would_upset_the_kernels_is_refused(model, fault):
    with pytest.raises(StepglassError, match=fault):
        opened(written(model))


def splitting_by(pattern):
    cutter = {"type": "Split", "pattern": {"Regex": pattern}, "behavior": "Isolated"}
    return written(PIECES, pre_tokenizer=cutter | {"invert": False})


def test_a_files_own_pattern_gives_the_librarys_ids_and_survives_cancel():
    tokenizer, progress = opened(text := splitting_by(SLOW)), Progress()
    threading.Timer(0.05, progress.cancel).start()
    began = time.monotonic()
    with pytest.raises(Cancelled):
        tokenizer.encode("a" * 100_000, progress)
    assert time.monotonic() - began < guard.SECONDS / 2
    assert_same_ids(tokenizer, text, ["low, ab", "", "中aab"])


def test_a_pattern_that_hangs_is_stopped(monkeypatch):
    tokenizer = opened(splitting_by(SLOW))
    monkeypatch.setattr(guard, "SECONDS", 0.1)
    with pytest.raises(StepglassError, match="too much time or memory"):
        tokenizer.encode("a" * 5000)


def test_only_rules_that_cannot_multiply_run_in_this_process():
    def table(text):
        content = base64.b64encode(bytes(4) + text + b"\0").decode()
        return {"normalizer": {"type": "Precompiled", "precompiled_charsmap": content}}

    assert are_plain(BERT) and are_plain(table(b"a")) and not are_plain(table(b"a" * 1000))
    assert not are_plain({"normalizer": {"type": "Sequence", "normalizers": [BYTE_LEVEL] * 2}})
    assert not are_plain({"decoder": {"type": "Strip", "pattern": {"String": "a"}}})


def test_what_the_library_is_slow_on_runs_where_cancel_can_end_it():
    assert are_plain({"model": PIECES}) and are_plain({"model": SCORED})
    assert not are_plain({"model": PIECES | {"vocab": {"a" * 2000: 0}}})
    assert not are_plain({"model": SCORED | {"vocab": [["a" * 200, 0]] * 6000}})
    assert not are_plain({"added_tokens": added(0, "a" * 1000) * 100})


@pytest.mark.parametrize(
    ("work", "given"),
    [(json_text.parsed, "[" + '"a",' * 999 + "1]"), (json_text.written, [1] * 1000)],
    ids=["parsed", "written"],
)
def test_json_goes_through_python_code_for_each_value_so_that_other_threads_get_turns(work, given):
    calls = []
    sys.setprofile(lambda _frame, event, _argument: calls.append(event))
    try:
        work(given)
    finally:
        sys.setprofile(None)
    assert calls.count("call") >= 1000


def test_bombs_are_refused_under_a_cap(tmp_path):
    growing = {"type": "Replace", "pattern": {"String": "a"}, "content": "a" * 10_000}
    bombs = {
        "values or 50 levels": '{"model": ' + "[" * 100_000,
        "50 levels": written(PIECES, padding=json.loads("[" * 60 + "]" * 60)),
        "3,000,000 values": "[" + "[]," * 3_000_000 + "[]]",
        "id is above": written(BYTES | {"vocab": BYTES["vocab"] | {"low": 2**31}}),
        "too much time or memory": written(
            PIECES,
            normalizer={"type": "Sequence", "normalizers": [growing] * 4},
            pre_tokenizer=SPACES,
        ),
    }
    for number, text in enumerate(bombs.values()):
        (tmp_path / f"{number}.json").write_text(text)
    imports = "from engine.tokens import load_tokenizer"
    told = refused_under_cap(
        imports, "load_tokenizer(path).encode('a')", sorted(tmp_path.iterdir())
    )
    assert all(fault in message for fault, message in zip(bombs, told, strict=True)), told
