"""Unigram against a naive version, the `tokenizers` library, and awkward texts."""

import json
import math
import random
from collections import Counter
from functools import cache

import numpy as np
import pytest
import tokenizers
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.unigram import their_training
from engine.core.errors import Cancelled, StepglassError
from engine.core.progress import Progress
from engine.tokens import train
from engine.tokens.model import NO_TOKEN
from engine.tokens.unigram import UnigramModel, corpus, differences, substrings
from engine.tokens.units import units_of
from engine.tokens.vocabulary import Vocabulary
from engine.tokens.words import Words
from tests.samples import DATA, english_words, seeded

HUGS = " ".join(["hug"] * 10 + ["pug"] * 5 + ["pun"] * 12 + ["bun"] * 4 + ["hugs"] * 5)
GRAIN = 2**-24
word_lists = st.lists(st.text("abc", min_size=1, max_size=5), min_size=1, max_size=6)


def rounded(value):
    return round(value / GRAIN) * GRAIN


@cache
def all_cuts(word):
    ends = range(1, len(word) + 1)
    return [(word[:end], *rest) for end in ends for rest in all_cuts(word[end:])] or [()]


def all_splits(word, known):
    return [split for split in all_cuts(word) if all(map(known.__contains__, split))]


def best_split(word, logs):
    def merit(split):
        return sum(logs[token] for token in split), [len(token) for token in reversed(split)]

    return max(all_splits(word, logs), key=merit)


def longest_split(word, logs):
    return max(all_splits(word, logs), key=lambda split: [len(token) for token in split])


def likelihood(words, logs):
    return sum(n * logs[token] for word, n in words.items() for token in best_split(word, logs))


def log_shares(counts):
    return {token: rounded(math.log(n / sum(counts.values()))) for token, n in counts.items()}


def substring_counts(words, most_length=64):
    counts = Counter()
    for word, n in words.items():
        for start in range(len(word)):
            for end in range(start + 1, min(len(word), start + most_length) + 1):
                counts[word[start:end]] += n
    return counts


def expected_counts(words, logs):
    counts = dict.fromkeys(logs, 0)
    for word, n in words.items():
        chances = {split: math.exp(sum(map(logs.get, split))) for split in all_splits(word, logs)}
        for split, chance in chances.items():
            for token in split:
                counts[token] += n * chance / sum(chances.values())
    return {token: max(n, 2**-7) for token, n in counts.items()}


def naive_losses(words, logs):
    with_all = likelihood(words, logs)
    return {
        token: with_all
        - likelihood(words, {other: log for other, log in logs.items() if other != token})
        if len(token) > 1
        else math.inf
        for token in logs
    }


def naive_rounds(words, size, percent):
    """For each step, the log probabilities, the losses from the least, and how many go."""
    counts = substring_counts(words)
    while True:
        logs = log_shares(counts)
        losses = naive_losses(words, logs)
        ranked = sorted(counts, key=lambda token: (len(token), token), reverse=True)
        ranked.sort(key=lambda token: (losses[token], counts[token]))
        spare = len(counts) - max(size, sum(len(token) == 1 for token in counts))
        removed = max(0, min(spare, max(1, len(counts) * percent // 100)))
        yield logs, [(token, losses[token]) for token in ranked], removed
        if not removed:
            return
        counts = {token: counts[token] for token in ranked[removed:]}


def marked(words):
    return Counter(word + "▪" for word in words)


def logs_of(tokenizer):
    """Without the unknown token and the space, which these texts do not use."""
    logs = tokenizer.model.log_probabilities
    return {tokenizer.shown(token): logs[token] for token in range(2, tokenizer.size)}


def losses_of(run, step):
    judged, shown = run.frame(step).round, run.tokenizer_at(step - 1).shown
    return list(zip(map(shown, judged.ids), judged.losses, strict=True))


@seeded(25)
@given(word_lists, st.integers(1, 25), st.sampled_from([10, 15, 20]), st.booleans())
def test_every_round_matches_the_naive_version(words, size, percent, by_prefix):
    by, split = ("longest", longest_split) if by_prefix else ("best", best_split)
    run = train(" ".join(words), "unigram", vocab_size=size, prune_share=percent / 100, split=by)
    rounds = list(naive_rounds(marked(words), size - 2, percent))
    assert len(run.trace) == len(rounds)
    for step, (logs, losses, removed) in enumerate(rounds):
        tokenizer = run.tokenizer_at(step)
        assert logs_of(tokenizer) == logs
        assert run.sizes[step] == tokenizer.size
        pieces = [token for word in words for token in split(word + "▪", logs)]
        assert tokenizer.pieces(" ".join(words)).shown == pieces
        assert run.tokens_per_word[step] == len(pieces) / len(words)
        if removed:
            assert losses_of(run, step + 1) == losses
            assert run.count_at(step + 1) == removed


@seeded(10)
@given(word_lists)
def test_em_matches_counting_over_every_split(words):
    run = train(" ".join(words), "unigram", vocab_size=8, em=True)
    counts = substring_counts(marked(words))
    for step in range(len(run)):
        logs = logs_of(run.tokenizer_at(step))
        counts = expected_counts(marked(words), log_shares({each: counts[each] for each in logs}))
        assert logs == pytest.approx(log_shares(counts), abs=1e-3)
        if step + 1 < len(run):
            assert dict(losses_of(run, step + 1)) == naive_losses(marked(words), logs)


def test_the_textbook_corpus_can_be_checked_by_hand():
    run = train(HUGS, "unigram", vocab_size=14)
    start = run.tokenizer_at(0)
    assert start.probability(start.id_of("ug")) == pytest.approx(20 / 385)
    # Without hugs▪, the best split of its 5 occurrences is hugs·▪, and ▪ occurs 36 times.
    assert dict(losses_of(run, 1))["hugs▪"] == pytest.approx(5 * math.log(385 / 36))
    assert run.tokenizer.pieces("hug pun bugs").shown[:2] == ["hug▪", "pun▪"]
    assert run.sizes[-1] == 14
    assert run.occurrences(start.id_of("pug▪"), 0)[0] == 5


@pytest.mark.parametrize("em", [False, True])
def test_neither_the_order_of_the_text_nor_the_size_of_the_pieces_matters(em, monkeypatch):
    draw = random.Random(0)
    words = ["".join(draw.choices("abcd", k=draw.randint(1, 9))) for _ in range(400)]
    one = train(" ".join(words), "unigram", vocab_size=60, em=em)
    monkeypatch.setattr(corpus, "_PLACES_IN_A_PIECE", 200)
    other = train(" ".join(sorted(words)), "unigram", vocab_size=60, em=em)
    for step in range(1, len(one)):
        assert losses_of(one, step) == losses_of(other, step)


def test_a_large_text_starts_from_its_commonest_substrings(monkeypatch):
    monkeypatch.setattr(substrings, "SPARE_SUBSTRINGS", 250)
    draw = random.Random(1)
    words = ["".join(draw.choices("abc", k=draw.randint(1, 20))) for _ in range(200)]
    run = train(" ".join(words), "unigram", vocab_size=50)
    counts = substring_counts(marked(words), 16)
    ranked = sorted(counts, key=lambda token: (len(token) > 1, -counts[token], len(token), token))
    assert logs_of(run.tokenizer_at(0)) == log_shares({each: counts[each] for each in ranked[:304]})
    assert "300 commonest" in str(run.notes[0])


@seeded(40)
@given(st.text("ab \n\t\r▪é語😀", min_size=1, max_size=30), st.booleans(), st.randoms())
def test_known_characters_come_back_exactly(text, by_prefix, draw):
    run = train(text, "unigram", vocab_size=15, split="longest" if by_prefix else "best")
    for again in text, "".join(draw.choices(text + " ", k=20)):
        assert run.tokenizer.decode(run.tokenizer.encode(again)) == again


@pytest.mark.parametrize("by", ["best", "longest"])
def test_each_unknown_character_is_one_visible_token(by):
    tokenizer = train(HUGS, "unigram", vocab_size=14, split=by).tokenizer
    pieces = tokenizer.pieces("hxxg")
    assert np.array(pieces.shown)[pieces.unknown].tolist() == ["x", "x"]
    assert tokenizer.decode(pieces.ids) == "h\ufffd\ufffdg"


@seeded(60)
@given(
    st.dictionaries(st.text("abc", min_size=1, max_size=3), st.integers(-4, -1), min_size=1),
    st.lists(st.text("abcx", min_size=1, max_size=12), min_size=1, max_size=5, unique=True),
)
def test_the_best_split_gives_the_ids_of_the_tokenizers_library(scores, words):
    tokens = [("<unk>", 0.0), *((token, float(score)) for token, score in scores.items())]
    theirs = tokenizers_unigram(tokens)
    vocabulary = Vocabulary.of([units_of(token) for token, _ in tokens])
    ours = UnigramModel.of(vocabulary, [score for _, score in tokens], 0, fuses_unknowns=True)
    ids = ours.split(Words.of([tuple(map(ord, word)) for word in words], range(len(words))))
    assert ids[ids != NO_TOKEN].tolist() == [id for word in words for id in theirs.encode(word).ids]


def tokenizers_unigram(tokens):
    model = {"type": "Unigram", "unk_id": 0, "vocab": tokens, "byte_fallback": False}
    document = {"version": "1.0", "added_tokens": [], "model": model}
    return tokenizers.Tokenizer.from_str(json.dumps(document)).compile()


def test_the_lattice_is_filled_one_place_a_step():
    tokenizer = train(HUGS, "unigram", vocab_size=24).tokenizer
    logs, trace = logs_of(tokenizer), tokenizer.explain("bugs")
    *places, last = (trace.frame(step) for step in range(1, len(trace) - 1))
    assert len(places) == len("bugs▪")
    for place, step in enumerate(places, 1):
        word = "bugs▪"[:place]
        assert [tokenizer.shown(edge.token) for edge in step.lattice.path] == [
            *best_split(word, logs)
        ]
        assert step.lattice.best[-1] == likelihood({word: 1}, logs)
        assert {tokenizer.shown(edge.token) for edge in step.lattice.arriving} == {
            token for token in logs if word.endswith(token)
        }
    greedy = tuple(tokenizer.shown(edge.token) for edge in last.lattice.longest)
    assert greedy == longest_split("bugs▪", logs)


def test_longest_prefix_is_told_as_a_shrinking_prefix():
    trace = train(HUGS, "unigram", vocab_size=100, split="longest").tokenizer.explain("bugs")
    steps = [trace.frame(step) for step in range(1, len(trace) - 1)]
    assert [step.trying for step in steps] == [(0, 5), (0, 4), (0, 3), (0, 2), (2, 5)]
    assert [step.found for step in steps] == [False, False, False, True, True]


@pytest.mark.parametrize("characters", [12_000, 50_000])
def test_a_short_text_keeps_pieces_for_words_that_it_has_not_seen(characters):
    text = english_words()
    seen, unseen = text[:characters], text[-5000:]
    ours, theirs = train(seen, "unigram", vocab_size=400).tokenizer, their_training([seen], 400)
    assert len(ours.encode(unseen)) < 1.2 * len(theirs.encode(unseen))
    assert train(seen, "unigram", vocab_size=8000).tokenizer.size > 7000


def test_differences_are_the_words_that_the_two_ways_split_differently():
    tokenizer = train(HUGS, "unigram", vocab_size=100).tokenizer
    logs, words = logs_of(tokenizer), ["hun", "bugs", "hug", "pugs", "pugs", "buns"]
    expected = [
        (word, n, [*best_split(word, logs)], [*longest_split(word, logs)])
        for word, n in marked(words).most_common()
        if best_split(word, logs) != longest_split(word, logs)
    ]
    assert len(expected) > 1
    assert differences(tokenizer, " ".join(words)) == (len(expected), expected)
    assert differences(tokenizer, " ".join(words), most=1) == (len(expected), expected[:1])
    assert differences(tokenizer, "") == (0, [])
    trace = tokenizer.explain("pugs")
    assert "where longest prefix takes “pug”" in str(trace.caption(len(trace) - 2))


@pytest.mark.parametrize("settings", [{}, {"em": True}, {"split": "longest"}])
def test_captions_are_short_and_differ(settings):
    run = train(HUGS, "unigram", vocab_size=1, **settings)
    for trace in run, run.tokenizer_at(3).explain("hugs bugx hugs"):
        frames = [trace.frame(step) for step in range(len(trace))]
        captions = [str(frame.caption) for frame in frames]
        assert len(set(captions)) == len(captions)
        assert max(map(len, captions)) <= 110
        assert max(len(str(line)) for frame in frames for line in frame.formula) <= 38
        assert max(line for frame in frames for line in frame.lines) < len(trace.pseudocode)


def test_an_empty_text_is_refused():
    with pytest.raises(StepglassError, match="empty"):
        train("", "unigram")


@pytest.mark.parametrize(("size", "note"), [(3, "has 10 tokens, not 3"), (500, "only 34 tokens")])
def test_a_size_that_cannot_be_met_gets_a_note(size, note):
    assert note in str(train(HUGS, "unigram", vocab_size=size).notes[0])


@pytest.mark.parametrize("em", [False, True])
def test_a_text_without_spaces_is_learned_in_parts(em):
    draw = random.Random(2)
    text = "".join(draw.choices([chr(0x4E00 + n) for n in range(500)], k=3000)) + "a" * 50_000
    run = train(text, "unigram", vocab_size=5000, em=em)
    assert run.tokenizer.size == 5000
    assert np.isfinite(run.tokenizer.model.log_probabilities).all()
    assert run.tokenizer.decode(run.tokenizer.encode(text)) == text
    assert "parts of 64" in str(run.notes[-1])


def test_cancel_stops_the_rounds():
    class CancelsInTheRounds(Progress):
        def advance(self, done, total):
            if str(self.activity) == "Removing tokens" and done:
                self.cancel()
            super().advance(done, total)

    with pytest.raises(Cancelled):
        train(HUGS, "unigram", vocab_size=12, progress=CancelsInTheRounds())


@pytest.mark.realdata
def test_a_novel_is_learned_and_comes_back():
    text = (DATA / "text/en_moby_dick.txt").read_bytes().decode()
    run = train(text, "unigram")
    ids = run.tokenizer.encode(text)
    assert run.tokenizer.size == 8000
    assert run.tokenizer.decode(ids) == text
    assert len(ids) == round(run.tokens_per_word[-1] * len(run.words.order))
