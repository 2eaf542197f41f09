"""Cutting texts into words, and showing units."""

import re

import numpy as np
import pytest

from engine.core.errors import StepglassError
from engine.tokens import scanning
from engine.tokens.numbering import Numbering
from engine.tokens.units import (
    FIRST_BYTE,
    WHITE_SPACE,
    flattened,
    show,
    show_rows,
    text_of,
    units_of,
)
from engine.tokens.words import ByteSplitter, SpaceSplitter
from tests.engine.tokens.naive_merges import AWKWARD, random_text


def test_one_space_between_words_is_implied_and_other_white_space_is_a_word():
    words = SpaceSplitter().split(" я я  b\n")
    assert show_rows(words.units, words.starts) == ["␣", "я▪", "␣␣", "b▪", "↵"]
    assert words.order.tolist() == [0, 1, 1, 2, 3, 4]
    assert words.offsets.tolist() == [0, 1, 3, 4, 6, 7]
    assert words.counts.tolist() == [1, 2, 1, 1, 1]


def test_bytes_are_cut_as_gpt2_cuts_them():
    letter, number, white = "a-zSя中三", "1½Ⅷ", WHITE_SPACE
    gpt2 = re.compile(
        f"'s|'t|'re|'ve|'m|'ll|'d| ?[{letter}]+| ?[{number}]+| ?[^{white}{letter}{number}]+"
        f"|[{white}]+(?![^{white}])|[{white}]+"
    )
    parts = [*AWKWARD, *"'''stmd1½Ⅷ三_.\x1c\x85\u0301\u3000", "re", "ve", "ll", "S"]
    for seed in range(300):
        text = random_text(seed, parts, 40)
        words = ByteSplitter().split(text)
        cuts = [match.span() for match in gpt2.finditer(text)]
        assert words.offsets.tolist() == [start for start, _ in cuts]
        assert [text_of(words.word(w)) for w in words.order] == [text[a:b] for a, b in cuts]


@pytest.mark.parametrize("splitter", [SpaceSplitter(), ByteSplitter()])
def test_neither_windows_nor_threads_change_the_words(splitter, monkeypatch):
    parts = [*AWKWARD, "'", "'s", "'ll", "\0", "a" * 15, "a" * 40]
    texts = [random_text(seed, parts, 500) for seed in range(12)]
    wanted = [splitter.split(text) for text in texts]
    monkeypatch.setattr(scanning, "_WINDOW", 5)
    monkeypatch.setattr(scanning, "_FIRST_ROOM", 7)
    monkeypatch.setattr(scanning, "_LEAST_PART", 400)
    monkeypatch.setattr(scanning, "thread_count", lambda: 3)
    for text, words in zip(texts, wanted, strict=True):
        for name, values in vars(splitter.split(text)).items():
            assert np.array_equal(values, getattr(words, name)), name


def test_rows_that_differ_anywhere_get_numbers_of_their_own():
    rows = [(), *((0,) * before + (1,) + (0,) * after for before in range(35) for after in (0, 1))]
    assert Numbering().add_flat(*flattened(rows * 2)).tolist() == [*range(len(rows))] * 2


def test_counts_survive_a_growing_table():
    words = SpaceSplitter().split(" ".join(str(number % 70_000) for number in range(140_000)))
    assert np.array_equal(words.order, np.arange(140_000) % 70_000)
    assert set(words.counts) == {2}


@pytest.mark.parametrize(
    ("text", "shown"),
    [(" \n\t", "␣↵⇥"), ("▪␣", "‹U+25AA›‹U+2423›"), ("\r\u200d\ufe0f", "‹CR›‹U+200D›‹U+FE0F›")],
)
def test_nothing_is_invisible_or_mistaken_for_a_sign(text, shown):
    assert show(units_of(text)) == shown


def test_half_a_character_is_refused_with_its_place():
    with pytest.raises(StepglassError, match=r"Character 3 .* U\+D800"):
        ByteSplitter().split("ab\ud800")


def test_a_text_above_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(scanning, "MOST_CHARACTERS", 3)
    with pytest.raises(StepglassError, match="limit is 3"):
        SpaceSplitter().split("abcd")


def test_bytes_form_the_characters_that_utf8_says():
    edges = list(b"\0a\x80\x8f\x90\x9f\xa0\xbf\xc0\xc2\xe0\xe4\xed\xf0\xf4\xf5\xff")
    data = np.random.default_rng(0).choice(edges, 50_000).tolist() + edges[:1]
    units = np.array(data, np.int32) + FIRST_BYTE
    assert text_of(units) == bytes(data).decode("utf-8", "surrogateescape")
