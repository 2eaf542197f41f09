import pytest

from engine.tokens import Tokenizer, train
from engine.tokens.prefix_model import PrefixModel
from tests.engine.tokens.naive_merges import TEXTBOOK, assert_matches_naive, random_text


def naive_prefixes(tokenizer, word):
    ids, start = [], 0
    while start < len(word):
        for end in range(len(word), start, -1):
            if (token := tokenizer.id_of("##" * (start > 0) + word[start:end])) is not None:
                break
        ids.append(int(start > 0) if token is None else token)
        start = end
    return ids


@pytest.mark.parametrize("parts", ["aaab ", "abcdefghijkя中   \n#", ["ab", "aa", " ", "c", "##"]])
def test_matches_the_naive_version(parts):
    for seed in range(12):
        assert_matches_naive(train(random_text(seed, parts, 120), "wordpiece"), "wordpiece")


def test_ranks_by_likelihood_and_not_by_count():
    text = " ".join(["hug"] * 10 + ["pug"] * 5 + ["pun"] * 12 + ["bun"] * 4 + ["hugs"] * 5)
    learning = train(text, "wordpiece")
    frame = learning.trace.frame(1)
    assert (learning.tokenizer.shown(frame.made), frame.leaders[0].score) == ("##gs", 1 / 20)


def test_takes_the_longest_prefix_at_every_step():
    learning = train(random_text(1, "abcd ", 600), "wordpiece")
    for step in range(0, len(learning.trace), 7):
        tokenizer, word = learning.tokenizer_at(step), random_text(step, "aabbccddx", 20)
        assert tokenizer.encode(word) == naive_prefixes(tokenizer, word)


def test_explains_the_shrinking_prefix():
    trace = train(TEXTBOOK, "wordpiece").tokenizer.explain("lowst")
    frames = [trace.frame(step) for step in range(1, len(trace) - 1)]
    assert [(frame.trying, frame.found) for frame in frames] == [
        ((0, 5), False),
        ((0, 4), False),
        ((0, 3), True),
        ((3, 5), True),
    ]


def test_berts_rule_gives_up_whole_words():
    ours = train(TEXTBOOK, "wordpiece").tokenizer
    bert = Tokenizer(ours.splitter, PrefixModel.of(ours.model.vocabulary, (0,), longest_word=6))
    text = "lowx low lowlowlow"
    assert bert.encode(text) == [0, ours.id_of("low"), 0]
    trace = bert.explain(text)
    assert trace.frame(len(trace) - 2).sentence.ids.tolist() == bert.encode(text)
