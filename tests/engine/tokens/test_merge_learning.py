"""What BPE, in both alphabets, and WordPiece all promise."""

import random
from functools import partial

import numpy as np
import pytest

from engine.core.errors import Cancelled, StepglassError
from engine.core.progress import Progress
from engine.tokens import train
from tests.engine.tokens.naive_merges import AWKWARD, TEXTBOOK, random_text
from tests.samples import DATA

STYLES = {"characters": {}, "bytes": {"alphabet": "bytes"}, "wordpiece": {"method": "wordpiece"}}


@pytest.fixture(params=STYLES)
def learn(request):
    return partial(train, **STYLES[request.param])


def test_known_characters_round_trip(learn):
    for seed in range(25):
        learning = learn(random_text(seed, AWKWARD, 300) + "a")
        for tokenizer in (learning.tokenizer, learning.tokenizer_at(len(learning.trace) // 2)):
            for text in ("", learning.text, random_text(seed, learning.text + " ", 30)):
                assert tokenizer.decode(tokenizer.encode(text)) == text


def test_any_text_round_trips_as_bytes():
    tokenizer = train(TEXTBOOK, alphabet="bytes").tokenizer
    codes = [*range(0xD800), *range(0xE000, 0x110000, 7)]
    text = "".join(map(chr, random.Random(0).sample(codes, 20_000) + codes[:300]))
    assert tokenizer.decode(tokenizer.encode(text)) == text


@pytest.mark.parametrize("method", ["bpe", "wordpiece"])
def test_an_unknown_character_is_one_token_and_leaves_its_word(method):
    tokenizer = train(TEXTBOOK, method).tokenizer
    pieces = tokenizer.pieces("lowé中 élow")
    assert np.array(pieces.shown)[pieces.unknown].tolist() == ["é", "中", "é"]
    assert tokenizer.decode(pieces.ids) == "low\ufffd\ufffd \ufffdlow"


def test_each_token_is_found_by_its_shown_form(learn):
    learning = learn(" ".join(["##a", "a##", "#", "Я", "▪"] * 3) + random_text(0, AWKWARD, 400))
    tokenizer = learning.tokenizer
    assert all(tokenizer.id_of(tokenizer.shown(id)) == id for id in range(tokenizer.size))
    assert len(tokenizer.search("")) == tokenizer.size
    assert {"Я", "я"} <= {tokenizer.shown(id)[-1] for id in tokenizer.search("Я")}
    assert learning.tokenizer_at(0).id_of(tokenizer.shown(tokenizer.size - 1)) is None


def test_explaining_ends_where_encoding_does(learn):
    tokenizer = learn(random_text(3, AWKWARD, 600)).tokenizer
    for seed in range(10):
        text = random_text(seed, [*AWKWARD, "x"], 25)
        trace = tokenizer.explain(text)
        assert trace.frame(len(trace) - 2).sentence.ids.tolist() == tokenizer.encode(text)
        assert len({str(trace.caption(step)) for step in range(len(trace))}) == len(trace)
        for step in range(1, len(trace) - 1):
            frame = trace.frame(step)
            before = frame.sentence.ids[frame.sentence.words < frame.word].tolist()
            assert before == tokenizer.encode(text)[: len(before)]


def test_explaining_states_its_caps(learn):
    tokenizer = learn(TEXTBOOK).tokenizer
    trace = tokenizer.explain("low" * 1000)
    assert (len(trace), len(trace.notes), len(tokenizer.explain(""))) == (3, 2, 1)


def test_occurrences_agree_with_the_pieces(learn):
    learning = learn(random_text(5, "abя  \n", 500))
    step = len(learning.trace) // 2
    pieces = learning.pieces_at(step, learning.text)
    for token in set(pieces.ids.tolist()):
        count, offsets = learning.occurrences(token, step, most=3)
        holders = pieces.words[pieces.ids == token]
        assert count == len(holders)
        assert offsets.tolist() == pieces.word_starts[np.unique(holders)[:3]].tolist()


def test_each_common_word_is_one_word(learn):
    learning = learn(TEXTBOOK + "\n\n")
    words = learning.commonest_words(20)
    assert (words[0][0].strip(), words[0][1]) == ("newest", 6)
    assert all(len(learning.tokenizer.pieces(text).word_starts) == 1 for text, _ in words)


def test_empty_text_and_strange_ids_get_a_message(learn):
    with pytest.raises(StepglassError, match="empty"):
        learn("")
    with pytest.raises(StepglassError, match="no token -1"):
        learn("a").tokenizer.decode([-1])


def test_a_vocabulary_below_the_alphabet_keeps_the_alphabet(learn):
    learning = learn(TEXTBOOK, vocab_size=3)
    assert len(learning.trace) == 1
    assert "alphabet alone" in str(learning.notes[0])
    assert learning.tokenizer.decode(learning.tokenizer.encode(TEXTBOOK)) == TEXTBOOK


@pytest.mark.parametrize("letters", ["a", "天地玄黄宇宙洪荒"])
def test_a_megabyte_without_a_space(learn, letters):
    text = "".join(random.Random(0).choices(letters, k=1_000_000 // len(letters[0].encode())))
    learning = learn(text, vocab_size=600)
    fused = learning.pieces_at(-1, text).ids
    assert len(fused) == learning.tokens_per_word[-1] < len(text.encode())
    assert learning.tokenizer.decode(learning.tokenizer.encode(text)) == text
    assert letters != "a" or "256" in str(learning.notes[-1])


def test_cancel_is_heard_between_merges(learn):
    class CancelledLate(Progress):
        def advance(self, done, total):
            if total == 5000 and done > 300:
                self.cancel()
            super().advance(done, total)

    text = "".join(random.Random(0).choices("abcdefgh ", k=400_000))
    with pytest.raises(Cancelled):
        learn(text, vocab_size=5000, progress=CancelledLate())


@pytest.mark.realdata
@pytest.mark.parametrize("name", ["en_moby_dick", "ja_wagahai_wa_neko_de_aru"])
def test_a_novel_is_replayed_as_it_was_learned(learn, name):
    text = (DATA / "text" / f"{name}.txt").read_text("utf-8")
    learning = learn(text)
    pieces, tokenizer = learning.pieces_at(-1, text), learning.tokenizer
    assert len(pieces.ids) / len(pieces.word_starts) == learning.tokens_per_word[-1]
    assert tokenizer.decode(tokenizer.encode(text)) == text
