import json
import random
import unicodedata
from functools import cache

import numpy as np
import pytest
import tokenizers
from huggingface_hub import hf_hub_download
from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError

from benchmarks.real_tokenizers import NAMES, library_ids, novels
from engine.core.errors import StepglassError
from engine.core.sources import Source
from engine.tokens import train
from engine.tokens.files import (
    by_character,
    load_tokenizer,
    save_tokenizer,
    save_vocabulary,
    stepping_through,
)
from engine.tokens.files.letters import LETTERS

TEXT = "low lower lowest, newer wider  ##ing #1 [UNK] \\^]-\r\n дни 中国 low ▪ newest aaaa\t\n" * 3
BITS = [
    *"      \n\r\t\v\f\x85\xa0\u3000\0\x1f\u0301\u200d\ufffd▁▪\u266f\u241f",
    *"#,.'!\u3002中国のΣİé\uff46🙂1¨",
    *("\r\n", "'s", "low", "est", "Hello", "ab", "##", "##b", "ing", "a" * 101, "\U00011f04"),
    *("[UNK]", "</s>", "<|endoftext|>", "<extra_id_1>", "\uff1c/s>", "<x>"),
]
_draw = random.Random(0)
AWKWARD = ["".join(_draw.choices(BITS, k=_draw.randrange(12))) for _ in range(300)]
KINDS = {
    "characters": ("bpe", {"vocab_size": 70}),
    "bytes": ("bpe", {"vocab_size": 290, "alphabet": "bytes"}),
    "wordpiece": ("wordpiece", {"vocab_size": 110}),
    "unigram": ("unigram", {"vocab_size": 70}),
    "unigram with EM": ("unigram", {"vocab_size": 70, "em": True}),
    "longest prefix": ("unigram", {"vocab_size": 70, "split": "longest"}),
}
BYTE_LEVEL = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True}
BYTES = {
    "type": "BPE",
    "vocab": {name: token for token, name in enumerate([*LETTERS, "ab", "Ġab", "lo", "low"])},
    "merges": ["a b", "Ġ ab", "l o", "lo w"],
}
PIECES = {
    "type": "WordPiece",
    "unk_token": "[UNK]",
    "continuing_subword_prefix": "##",
    "max_input_chars_per_word": 100,
    "vocab": {"[UNK]": 0, "a": 1, "##b": 2, "##a": 3, "low": 4, "##est": 5, ",": 6, "中": 7},
}
SCORED = {
    "type": "Unigram",
    "unk_id": 0,
    "vocab": [["<unk>", 0], ["▁", -2], ["a", -3], ["b", -3], ["▁low", -4], ["ab", -5.5]],
}
BERT = {
    "normalizer": {
        "type": "BertNormalizer",
        **dict.fromkeys(("clean_text", "handle_chinese_chars", "lowercase", "strip_accents"), True),
    },
    "pre_tokenizer": {"type": "BertPreTokenizer"},
}
SPACES = {"type": "WhitespaceSplit"}
METASPACE = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always", "split": True}


def added(token, content, **options):
    flags = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized"), False)
    return [{"id": token, "content": content, "special": True, **flags, **options}]


def written(model, **parts):
    return json.dumps({"version": "1.0", "added_tokens": [], "model": model, **parts})


def opened(text):
    return load_tokenizer(Source("t.json", text.encode()))


def assert_same_ids(tokenizer, file_text, texts=AWKWARD):
    library = tokenizers.Tokenizer.from_str(file_text).compile()
    for text in texts:
        assert tokenizer.encode(text) == library_ids(library, text), text[:200]
    return library


def saved(tokenizer, folder):
    save_tokenizer(tokenizer, folder / "saved.json")
    return (folder / "saved.json").read_text("utf-8")


@cache
def learned(kind):
    method, settings = KINDS[kind]
    return train(TEXT, method, **settings)


@pytest.mark.parametrize("kind", KINDS)
def test_a_saved_tokenizer_gives_the_same_ids_in_the_library_and_here(kind, tmp_path):
    learning = learned(kind)
    texts = [TEXT, *(each for each in AWKWARD if "\U00011f04" not in each or kind != "bytes")]
    for step in (0, len(learning) // 2, -1):
        tokenizer = learning.tokenizer_at(step)
        file_text = saved(tokenizer, tmp_path)
        library, back = assert_same_ids(tokenizer, file_text, texts), opened(file_text)
        assert back.decode(back.encode(TEXT)) == library.decode(back.encode(TEXT)) == TEXT
        assert back.kind == tokenizer.kind
        for text in texts[:100]:
            ours, again = tokenizer.pieces(text), back.pieces(text)
            assert (ours.ids.tolist(), ours.shown) == (again.ids.tolist(), again.shown)
            assert ours.unknown.tolist() == again.unknown.tolist()


def test_an_edited_file_of_ours_is_read_as_the_library_reads_it(tmp_path):
    document = json.loads(saved(learned("characters").tokenizer, tmp_path))
    document["normalizer"]["normalizers"].append({"type": "Lowercase"})
    assert_same_ids(opened(json.dumps(document)), json.dumps(document))


@pytest.mark.parametrize(
    "file_text",
    [
        written(BYTES, pre_tokenizer=BYTE_LEVEL),
        written(BYTES, pre_tokenizer=BYTE_LEVEL | {"add_prefix_space": True}),
        written(BYTES, pre_tokenizer=BYTE_LEVEL, normalizer={"type": "NFKC"}),
        written(BYTES, pre_tokenizer=BYTE_LEVEL, added_tokens=added(260, "<x>", lstrip=True)),
        written(BYTES, pre_tokenizer=BYTE_LEVEL, added_tokens=added(260, "<x>", rstrip=True)),
        written(BYTES, pre_tokenizer=BYTE_LEVEL, added_tokens=added(260, "  ", normalized=True)),
        written(PIECES, **BERT, added_tokens=added(0, "[UNK]")),
        written(PIECES, **BERT, added_tokens=added(8, "hello", normalized=True, single_word=True)),
        written(PIECES, **BERT, added_tokens=added(8, "中国")),
        written(PIECES, pre_tokenizer=SPACES),
        written(PIECES | {"continuing_subword_prefix": ""}, pre_tokenizer={"type": "Whitespace"}),
        written(SCORED, pre_tokenizer=METASPACE, added_tokens=added(6, "</s>")),
        written(SCORED, pre_tokenizer={"type": "Sequence", "pretokenizers": [SPACES, METASPACE]}),
        written(
            {"type": "BPE", "unk_token": "?", "vocab": {"ab": 0, "b": 1, "a": 2, "?": 3}}
            | {"merges": [["a", "b"]]}
        ),
    ],
    ids=lambda text: str(len(text)),
)
def test_other_programs_files_give_the_librarys_ids(file_text):
    tokenizer = opened(file_text)
    assert_same_ids(tokenizer, file_text, [*AWKWARD, " ".join(AWKWARD).replace("\x1f", "")])
    for text in AWKWARD[:25]:
        trace = tokenizer.explain(text)
        frames = [trace.frame(step) for step in range(len(trace))]
        assert frames[-1].sentence.ids.tolist() == tokenizer.encode(text)


@pytest.mark.parametrize(
    "file_text",
    [
        written(PIECES, **BERT, added_tokens=added(8, "<x>", lstrip=True)),
        written(SCORED, pre_tokenizer={"type": "Sequence", "pretokenizers": [SPACES, METASPACE]}),
    ],
    ids=["BERT", "T5"],
)
def test_asking_about_characters_gives_the_words_that_asking_about_chunks_does(
    file_text, monkeypatch
):
    splitter, text = opened(file_text).splitter, "".join(AWKWARD).replace("\x1f", "")
    assert splitter._by_character
    monkeypatch.setattr(by_character, "LEAST_REPEATS", len(text))
    wanted = splitter.split(text)
    monkeypatch.setattr(by_character, "LEAST_REPEATS", 0)
    for name, values in vars(splitter.split(text)).items():
        assert np.array_equal(values, getattr(wanted, name)), name


@pytest.mark.parametrize(
    "merges",
    [["a b", "c ab", "b c"], ["b c", "a b", "b c"], ["? a", "a b"], []],
    ids=["plain", "a pair twice", "the unknown token", "none"],
)
def test_long_words_are_cut_only_where_no_merge_joins(merges):
    names = dict.fromkeys([*"?abc", *(each.replace(" ", "") for each in merges)])
    vocab = {name: token for token, name in enumerate(names)}
    file_text = written({"type": "BPE", "unk_token": "?", "vocab": vocab, "merges": merges})
    texts = ["".join(_draw.choices("abcx", k=length)) for length in (3, 17, 128, 129, 2000)]
    assert_same_ids(opened(file_text), file_text, texts)


def test_the_scanner_and_the_library_agree_on_every_character_that_python_knows():
    kinds = {"Cn", "Cs", "Co"}
    known = [each for each in map(chr, range(0x20000)) if unicodedata.category(each) not in kinds]
    splitter = opened(written(BYTES, pre_tokenizer=BYTE_LEVEL)).splitter
    text = "".join(f"a{each}1{each}!{each}" for each in known)
    scanned, asked = splitter.split(text), splitter.split(text + "\U0010ffff")
    assert np.array_equal(scanned.offsets, asked.offsets[: len(scanned.offsets)])


def test_words_know_where_they_start():
    pieces = opened(written(PIECES, **BERT, added_tokens=added(8, "<x>"))).pieces(
        "Lowest,  ab<x> zz"
    )
    assert pieces.shown == ["low", "##est", ",", "a", "##b", "<x>", "zz"]
    assert pieces.word_starts.tolist() == [0, 6, 9, 11, 15]
    assert pieces.unknown.tolist() == [False] * 6 + [True]


@pytest.mark.parametrize(
    ("file_text", "complaint"),
    [
        ("", "is not JSON"),
        (written(BYTES)[:500], "cut short: see line 1"),
        ("[1]", "not a tokenizer"),
        ('{"model": "gpt2"}', "not a tokenizer"),
        (written(BYTES | {"dropout": 0.1}), "dropout"),
        (written(BYTES | {"end_of_word_suffix": "</w>"}), "model.end_of_word_suffix"),
        (written(BYTES | {"ignore_merges": True}), "model.ignore_merges"),
        (written(SCORED | {"byte_fallback": True}), "model.byte_fallback"),
        (written({"type": "WordLevel", "vocab": {"a": 0}, "unk_token": "a"}), "WordLevel"),
        (written(BYTES | {"merges": ["x y"]}), "“model”.*xy"),
        (written(PIECES | {"vocab": {"[UNK]": 0, "a": 2}}), "“model.vocab”.*id 1"),
        (written(PIECES | {"unk_token": "?"}), "“model"),
        (written(BYTES | {"unk_token": {}}), "“model.unk_token”"),
        (written(PIECES, added_tokens=added(8, "low")), "added_tokens"),
        (written(PIECES, normalizer={"type": "Shout"}), "“normalizer”.*Shout"),
        (
            written(
                PIECES, normalizer={"type": "Precompiled", "precompiled_charsmap": "BAAAAP////8="}
            ),
            "“normalizer”",
        ),
    ],
    ids=lambda text: text[:20],
)
def test_a_file_that_cannot_be_used_is_refused_by_its_part(file_text, complaint):
    with pytest.raises(StepglassError, match=complaint):
        opened(file_text).encode("a")


def test_a_character_with_no_token_is_never_dropped():
    with pytest.raises(StepglassError, match="no token for “中”"):
        opened(written(BYTES)).encode("a中")


@pytest.mark.parametrize("is_ours", [True, False])
def test_stepping_through_merges_counts_them_on_the_text(is_ours, tmp_path):
    theirs = written(
        BYTES, pre_tokenizer=BYTE_LEVEL, decoder=BYTE_LEVEL, added_tokens=added(260, "<x>")
    )
    tokenizer = opened(saved(learned("characters").tokenizer, tmp_path) if is_ours else theirs)
    text = TEXT if is_ours else "ab ab low<x> lo"
    learning, before = stepping_through(tokenizer, text), None
    assert learning.tokenizer.encode(text) == tokenizer.encode(text)
    for step in range(len(learning)):
        view = learning.tokenizer_at(step)
        ids = view.encode(text)
        assert (view.size, view.decode(ids)) == (learning.sizes[step], text)
        assert learning.tokens_per_word[step] == len(ids) / len(learning.words.order)
        assert len(str(learning.caption(step))) <= 110
        assert_same_ids(view, saved(view, tmp_path), [text])
        if step:
            made = learning.made_at(step)
            assert learning.count_at(step) == before - len(ids)
            assert learning.step_of(made) == step
            assert view.parents(made) == tokenizer.parents(made)
        before = len(ids)


@pytest.mark.parametrize("model", [PIECES, SCORED])
def test_a_file_without_merges_is_one_step(model, tmp_path):
    file_text = written(model, pre_tokenizer=SPACES)
    learning = stepping_through(opened(file_text), "ab low ab")
    assert len(learning) == 1
    assert "keeps no history" in str(learning.caption(0))
    assert learning.commonest_words(1) == [("ab", 2)]
    assert saved(learning.tokenizer, tmp_path) == file_text
    assert len(stepping_through(learning.tokenizer, " ")) == 1


def test_byte_lists_load_in_the_library_and_never_replace_a_file(tmp_path):
    tokenizer = learned("bytes").tokenizer
    (tmp_path / "vocab.json").write_text("mine")
    vocab, merges = save_vocabulary(tokenizer, tmp_path)
    assert (vocab.name, (tmp_path / "vocab.json").read_text()) == ("vocab (2).json", "mine")
    library = tokenizers.Tokenizer(tokenizers.models.BPE(vocab, merges, byte_level=True)).compile()
    assert library_ids(library, " lowest") == tokenizer.encode(" lowest")


@pytest.mark.parametrize(
    ("kind", "name", "fields"),
    [("characters", "merges.txt", 2), ("wordpiece", "vocab.txt", 1), ("unigram", "vocab.tsv", 2)],
)
def test_lists_have_one_line_an_item(kind, name, fields, tmp_path):
    learning = learned(kind)
    path = save_vocabulary(learning.tokenizer, tmp_path)[-1]
    lines = path.read_text("utf-8").splitlines()
    assert path.name == name
    assert len(lines) == (len(learning) if kind == "characters" else learning.tokenizer.size)
    assert {len(line.split()) for line in lines} == {fields}


@pytest.mark.realdata
@pytest.mark.parametrize("name", NAMES)
def test_published_tokenizers_give_the_librarys_ids(name, tmp_path):
    try:
        tokenizer = load_tokenizer(hf_hub_download(name, "tokenizer.json"))
    except (LocalEntryNotFoundError, HfHubHTTPError):
        pytest.skip("the model hub cannot be reached")
    parts = [novel.read_bytes().decode()[:150_000] for novel in novels()]
    assert len(parts) == 4
    joined = " ".join(AWKWARD).replace("\x1f", "")
    library = assert_same_ids(tokenizer, tokenizer.text, [*parts, *AWKWARD, joined])
    ids = tokenizer.encode(parts[0][:3000])
    assert tokenizer.decode(ids) == library.decode(ids, skip_special_tokens=False)
    assert save_vocabulary(tokenizer, tmp_path)[0].stat().st_size > tokenizer.size
