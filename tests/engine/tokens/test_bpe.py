import random

import pytest

from engine.tokens import train
from tests.engine.tokens.naive_merges import TEXTBOOK, assert_matches_naive, random_text


def merges_of(learning):
    made = map(learning.made_at, range(1, len(learning.trace)))
    return [learning.tokenizer.shown(token) for token in made]


def test_the_textbook_corpus_gives_the_textbook_counts():
    learning = train(TEXTBOOK)
    assert merges_of(learning)[:5] == ["es", "est", "est▪", "lo", "low"]
    assert [learning.count_at(step) for step in range(1, 6)] == [9, 9, 9, 7, 7]
    assert learning.tokenizer_at(5).pieces("lowest low").shown == ["low", "est▪", "low", "▪"]
    assert "no pair occurs twice" in str(learning.notes[0])


@pytest.mark.parametrize("alphabet", ["characters", "bytes"])
@pytest.mark.parametrize("parts", ["aaab ", "abcdefgя中  \n'1.", ["ab", "aa", "'s", " ", "c"]])
def test_matches_the_naive_version(alphabet, parts):
    for seed in range(12):
        assert_matches_naive(train(random_text(seed, parts, 400), alphabet=alphabet), alphabet)


def test_matches_the_naive_version_while_the_bar_falls():
    rng = random.Random(0)
    words = [random_text(seed, "abcdefg", 6) for seed in range(60)]
    text = " ".join(rng.choices(words, [1 / rank for rank in range(1, 61)], k=1200))
    assert_matches_naive(train(text), "characters")


def test_overlaps_count_at_each_place_and_fuse_from_the_left():
    learning = train("aaaaa", alphabet="bytes")
    assert learning.count_at(1) == 4
    assert learning.pieces_at(1, "aaaaa").shown == ["aa", "aa", "a"]
    assert "so 2 fuse" in str(learning.trace.frame(1).formula[-1])


@pytest.mark.parametrize("method", ["bpe", "wordpiece"])
@pytest.mark.parametrize("ties", ["rule", "draw"])
def test_ties_do_not_depend_on_the_order_of_the_text(method, ties):
    words = [random_text(seed, "abcdef", 5) for seed in range(80)]
    one, other = (train(" ".join(order), method, ties=ties) for order in (words, sorted(words)))
    assert merges_of(one) == merges_of(other)


def test_each_tied_pair_wins_some_draw():
    firsts = {merges_of(train(TEXTBOOK, ties="draw", seed=seed))[0] for seed in range(30)}
    assert firsts == {"es", "st", "t▪"}


def test_explains_merge_by_merge():
    trace = train(TEXTBOOK).tokenizer_at(5).explain("lowest")
    frames = [trace.frame(step) for step in range(len(trace))]
    assert [frame.trying for frame in frames[1:-2]] == [(3, 5), (3, 6), (3, 7), (0, 2), (0, 3)]
    assert frames[1].candidates == ((0, 2, 3), (3, 5, 0))
    assert frames[0].sentence.ids.tolist() == [-1]
    assert frames[-1].sentence.shown == ["low", "est▪"]


def test_bytes_that_are_no_character_are_shown_by_value():
    tokenizer = train("中 中 中", alphabet="bytes").tokenizer
    assert tokenizer.pieces("中é\n").shown == ["中", "‹C3›", "‹A9›", "↵"]
