import random

import pytest

from engine.core.errors import Cancelled, StepglassError
from engine.core.progress import Progress
from engine.tokens import comparison, train
from engine.tokens.comparison import compare_tokenizers

SHORT = "low low low lower lower newest widest"
_draw = random.Random(0)
LONG = " ".join("".join(_draw.choices(["ka", "lo", "mi", "ré", "su"], k=3)) for _ in range(2000))


def by_name(result):
    return {str(entry.name): entry for entry in result.entries}


def test_figures_are_those_of_each_tokenizer_on_the_unseen_text():
    unseen = "lowest low é"
    result = compare_tokenizers(SHORT, 20, unseen=unseen)
    entries, ids = by_name(result), train(SHORT, vocab_size=20).tokenizer.encode(unseen)
    bpe = entries["BPE on characters"]
    assert (bpe.tokens, bpe.unknowns) == (len(ids), 1)
    assert (bpe.tokens_per_word, bpe.bytes_per_token) == (len(ids) / 3, 13 / len(ids))
    assert entries["BPE on bytes"].unknowns == 0
    words, characters = entries["Plain words"], entries["Plain characters"]
    assert (words.vocabulary, words.tokens, words.unknowns) == (4, 3, 2)
    assert (characters.vocabulary, characters.tokens, characters.unknowns) == (11, 12, 1)
    assert result.excerpt == unseen
    for entry in result.entries:
        pieces = entry.pieces(unseen)
        assert len(pieces.ids) == len(pieces.shown) == len(pieces.words) == entry.tokens
        assert pieces.unknown.sum() == entry.unknowns


def test_plain_words_are_the_commonest():
    pieces = by_name(compare_tokenizers(SHORT, 2))["Plain words"].pieces("widest lower low")
    assert pieces.unknown.tolist() == [True, False, False]


def test_the_end_of_a_long_text_is_held_back():
    result = compare_tokenizers(LONG + " z", 60)
    assert "last tenth" in str(result.measured_on)
    assert 195 <= result.words <= 205
    assert by_name(result)["Plain characters"].unknowns == 1
    assert 300 <= len(result.excerpt) <= 330
    assert f" {result.excerpt} " in LONG
    assert "training text" in str(compare_tokenizers(SHORT, 60).measured_on)


def test_it_is_a_trace_whose_words_fit():
    loaded = ("a long file name " * 5, train(LONG, vocab_size=200).tokenizer)
    result = compare_tokenizers(LONG, 60, loaded=loaded)
    assert len(result) == 8
    assert str(result.caption(7)).startswith("Best here: a long file name")
    for frame in map(result.frame, range(len(result))):
        assert len(str(frame.caption)) <= 110
        assert 2 <= len(frame.formula) <= 3
        assert all(len(str(line)) <= 38 for line in frame.formula)
        assert max(frame.lines) < len(result.pseudocode)


def test_a_method_that_cannot_be_trained_keeps_its_place(monkeypatch):
    def train_unless_unigram(text, method, **settings):
        return train("" if method == "unigram" else text, method, **settings)

    monkeypatch.setattr(comparison, "train", train_unless_unigram)
    result = compare_tokenizers(SHORT, 30)
    assert [bool(entry.obstacle) for entry in result.entries] == [0, 0, 0, 1, 0, 0]
    assert str(result.caption(3)) == "Unigram has no result on this text."
    assert result.best != 3
    assert result.entries[3].pieces("low").shown == []


def test_an_empty_text_is_refused_and_a_blank_one_is_not():
    with pytest.raises(StepglassError, match="empty"):
        compare_tokenizers("", 30)
    assert all(entry.tokens for entry in compare_tokenizers(" ", 30).entries)


def test_it_can_be_cancelled():
    progress = Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        compare_tokenizers(SHORT, 30, progress=progress)
