"""Gets the kernels of the distance tables compiled, or loaded from disk."""

from functools import cache

from engine.distances.edits import levenshtein, pack_letters
from engine.distances.measures import cosine, hamming, minkowski
from engine.distances.word_sets import jaccard, pack_words


@cache
def prepare_all() -> None:
    minkowski([[0]], [[1]], 3)
    cosine([[0]], [[1]])
    hamming([[0]], [[1]])
    jaccard(pack_words("a"), pack_words("b"))
    levenshtein(pack_letters("a"), pack_letters("b"))
