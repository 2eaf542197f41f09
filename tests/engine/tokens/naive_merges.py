"""BPE and WordPiece as a textbook writes them. A token is a tuple of units."""

import random
import re
from collections import Counter
from fractions import Fraction
from itertools import pairwise

from engine.tokens.units import CONTINUES, END_OF_WORD, FIRST_BYTE, UNKNOWN

TEXTBOOK = " ".join(["low"] * 5 + ["lower"] * 2 + ["newest"] * 6 + ["widest"] * 3)
AWKWARD = ["a", "b", "aa", " ", " ", "  ", "\n", "\t", "\xa0", "#", "##", "▪", "␣", "я", "中", "😀"]
_ASCII_GPT2 = r"'s|'t|'re|'ve|'m|'ll|'d| ?[^\W\d]+| ?\d+| ?[^\s\w]+|\s+(?!\S)|\s+"


def random_text(seed, parts, most=150):
    rng = random.Random(seed)
    return "".join(rng.choices(parts, k=rng.randint(1, most)))


def words_of(text, style):
    if style == "bytes":
        words = re.findall(_ASCII_GPT2, text)
        return [[(FIRST_BYTE + byte,) for byte in word.encode()] for word in words]
    words = [w for part in re.split(r"(?<=\S) (?=\S)", text) for w in re.findall(r"\S+|\s+", part)]
    if style == "wordpiece":
        return [[(ord(w[0]),), *((CONTINUES, ord(c)) for c in w[1:])] for w in words]
    return [[(ord(c),) for c in w] + [(END_OF_WORD,)] * (not w.isspace()) for w in words]


def alphabet_of(text, style):
    if style == "bytes":
        return [(FIRST_BYTE + byte,) for byte in range(256)]
    singles = [(ord(c),) for c in sorted(set(text + " "))]
    if style == "wordpiece":
        return [(UNKNOWN,), (CONTINUES, UNKNOWN), *singles, *((CONTINUES, *s) for s in singles)]
    return [(UNKNOWN,), *singles] + [(END_OF_WORD,)] * (not text.isspace())


def joined(left, right):
    return left + (right[1:] if right[0] == CONTINUES else right)


def fused(word, left, right):
    result = []
    for token in word:
        if result and (result[-1], token) == (left, right):
            result[-1] = joined(left, right)
        else:
            result.append(token)
    return result


def naive_steps(text, style):
    """For each merge: every pair as (score, left, right, three counts), best first; the ids."""
    words, tokens = words_of(text, style), alphabet_of(text, style)
    while True:
        ids = {token: number for number, token in enumerate(tokens)}
        singles = Counter(token for word in words for token in word)
        ranked = []
        for (a, b), count in Counter(pair for word in words for pair in pairwise(word)).items():
            if style == "wordpiece" or count >= 2:
                score = Fraction(count, singles[a] * singles[b]) if style == "wordpiece" else count
                ranked.append((score, ids[a], ids[b], count, singles[a], singles[b]))
        if not ranked:
            return
        initials = [ids[token[: 1 + (token[0] == CONTINUES)]] for token in tokens]
        ranked.sort(key=lambda row: (-row[0], initials[row[1]], row[1], row[2]))
        left, right = tokens[ranked[0][1]], tokens[ranked[0][2]]
        ids[joined(left, right)] = len(tokens)
        tokens.append(joined(left, right))
        words = [fused(word, left, right) for word in words]
        yield ranked, [ids[token] for word in words for token in word], len(words)


def assert_matches_naive(learning, style):
    steps = list(naive_steps(learning.text, style))
    assert len(learning.trace) == len(steps) + 1
    for step, (ranked, ids, words) in enumerate(steps, 1):
        frame, best = learning.trace.frame(step), ranked[0][0]
        ties = sum(row[0] == best for row in ranked) - 1
        assert frame.ties == ties
        assert [tuple(vars(pair).values()) for pair in frame.leaders] == [
            (*row[1:], float(row[0]), ties > 0 and row[0] == best) for row in ranked[:8]
        ]
        assert learning.pieces_at(step, learning.text).ids.tolist() == ids
        assert learning.tokens_per_word[step] == len(ids) / words
        assert learning.tokenizer.parents(frame.made) == ranked[0][1:3]
        assert (learning.step_of(frame.made), learning.count_at(step)) == (step, ranked[0][3])
