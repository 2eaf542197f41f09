"""All-pairs distances against SciPy's cdist and RapidFuzz, one thread each."""

import math
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein
from scipy.spatial.distance import cdist

from engine.distances import measures
from engine.distances.edits import levenshtein, pack_letters
from engine.distances.word_sets import jaccard, pack_words

Run = Callable[[], Any]
QUERIES, POINTS, COLUMNS = 200, 5000, 20


def races() -> Iterator[tuple[str, Run, Run]]:
    """Each is a title, our run and the rival's."""
    random = np.random.default_rng(0)
    rows = random.normal(size=(QUERIES, COLUMNS)), random.normal(size=(POINTS, COLUMNS))
    for p in (1, 2, math.inf, 3, 0.5, 1.7):
        rival = partial(cdist, *rows, "minkowski", p=p)
        yield f"Minkowski, p = {p}", partial(measures.minkowski, *rows, p), rival
    yield "Cosine", partial(measures.cosine, *rows), partial(cdist, *rows, "cosine")

    codes = np.split(random.integers(5, size=(QUERIES + POINTS, COLUMNS)), [QUERIES])
    yield "Hamming", partial(measures.hamming, *codes), partial(cdist, *codes, "hamming")

    sets = random.random((QUERIES + POINTS, 200)) < 0.05
    texts = [" ".join(f"w{word}" for word in np.flatnonzero(each)) for each in sets]
    yield (
        "Jaccard, 10 of 200 words",
        partial(packed_run, jaccard, pack_words, texts),
        partial(cdist, *np.split(sets, [QUERIES]), "jaccard"),
    )

    alphabet = list("abcdefghijklmnopqrstuvwxyz")
    for shortest, longest in ((3, 12), (20, 60), (100, 200)):
        sizes = random.integers(shortest, longest + 1, QUERIES + POINTS)
        texts = ["".join(random.choice(alphabet, size)) for size in sizes]
        yield (
            f"Levenshtein, {shortest} to {longest} letters",
            partial(packed_run, levenshtein, pack_letters, texts),
            partial(
                process.cdist,
                texts[:QUERIES],
                texts[QUERIES:],
                scorer=Levenshtein.distance,
                dtype=np.float64,
            ),
        )


def packed_run(measure: Callable[..., Any], pack: Callable[..., Any], texts: list[str]) -> Any:
    """Packing is part of the time."""
    return measure(pack(texts[:QUERIES]), pack(texts[QUERIES:]))


def seconds(run: Run) -> float:
    began = time.thread_time()
    run()
    return time.thread_time() - began


def main() -> None:
    print(f"{QUERIES} queries, {POINTS} points, {COLUMNS} columns; processor time, best of 5")
    for title, ours, theirs in races():
        np.testing.assert_allclose(ours(), theirs(), rtol=1e-9, atol=1e-12)
        own, rival = np.min([(seconds(ours), seconds(theirs)) for _ in range(5)], axis=0)
        print(f"{title:34}{own * 1000:8.1f} ms{rival * 1000:8.1f} ms{rival / own:7.1f}×")


if __name__ == "__main__":
    main()
