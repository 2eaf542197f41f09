import math

import numpy as np
import polars as pl
import pytest

from engine.core.errors import StepglassError
from engine.core.progress import Progress
from engine.labs.beam import search
from engine.labs.beam.lab import LAB
from engine.labs.beam.models import START, ngram_model, sentences_of, table_model
from engine.labs.beam.search import Hypothesis, Rules, beam_search, exhaustive_search, greedy_search
from engine.labs.lab import Given
from tests.engine.labs.walking import lesson_of, walk
from tests.samples import DATA


def every_sequence(rules, parent=None):
    parent = parent or Hypothesis()
    if rules.is_finished(parent):
        yield parent
        return
    for symbol, log_p in rules.model.following(parent.symbols):
        yield from every_sequence(
            rules, Hypothesis((*parent.symbols, symbol), parent.log_p + log_p)
        )


def test_the_worked_example(tmp_path):
    lesson = lesson_of(LAB)
    assert walk(lesson, tmp_path) == (
        "The beam finds “ba” at 0.36; greedy ties “aa” and “ab” at 0.30; none is better."
    )
    table = pl.read_csv(tmp_path / "hypotheses.csv")
    assert table["probability"][:3].to_list() == pytest.approx([0.3, 0.36, 0.36])
    assert "the best of all has 0.36" in walk(lesson_of(LAB, width=1), tmp_path)
    assert "It was cut" in str(lesson.view(5, lesson.tree.numbers["b", "b"]).notes[0])


@pytest.mark.parametrize("seed", range(30))
def test_searches_against_brute_force(seed):
    rng = np.random.default_rng(seed)
    contexts = [(START,), ("a",), ("b",), ("a", "b"), ("b", "b")]
    model = table_model((each, to, rng.random() ** 2) for each in contexts for to in "ab.")
    rules = Rules(model, int(rng.integers(1, 7)), rng.choice([0, 0.5, 1]))
    everything = list(every_sequence(rules))
    assert sum(each.probability for each in everything) == pytest.approx(1)
    best, narrow = max(map(rules.score, everything)), beam_search(rules, [2]).best
    for found in (
        beam_search(rules, [999]),
        exhaustive_search(rules),
        exhaustive_search(rules, narrow),
    ):
        assert rules.score(found.best) == pytest.approx(best)
    assert narrow in everything
    path = ()
    while not rules.is_finished(Hypothesis(path)):
        path += (model.following(path)[0][0],)
    assert greedy_search(rules).best.symbols == path


def test_it_stops_only_when_no_open_hypothesis_could_win():
    def model(ending):
        start = [((START,), ".", ending), ((START,), "a", 1 - ending)]
        return table_model([*start, (("a",), "b", 1), (("b",), ".", 1)])

    assert beam_search(Rules(model(0.4), 9), [2]).best.symbols == ("a", "b", ".")
    assert len(beam_search(Rules(model(0.6), 9), [2]).rounds) == 1
    assert beam_search(Rules(model(0.6), 9, 1), [2]).best.symbols == ("a", "b", ".")


def test_an_early_finish_stays_in_the_race():
    rows = [((START,), ".", 0.3), ((START,), "a", 0.7), *(((), each, 1) for each in "ab")]
    found = beam_search(Rules(table_model(rows), 9), [2])
    assert found.best.symbols == (".",) and len(found.rounds) == 3


def test_a_width_for_each_step():
    lesson = lesson_of(LAB, choices={"widths": "3, 2 1"}, table_length=4)
    assert [len(each.kept) for each in lesson.beam.rounds] == [2, 2, 1, 1]


def test_the_ngram_model_counts_and_falls_back():
    model = ngram_model(sentences_of("A cat sat. A cat ran! The cat sat?"), 3)

    def chances(*before):
        return {symbol: math.exp(log_p) for symbol, log_p in model.following(before)}

    assert chances() == pytest.approx({"a": 2 / 3, "the": 1 / 3})
    assert chances("a", "cat") == pytest.approx({"sat": 0.5, "ran": 0.5})
    assert chances("my", "cat") == pytest.approx({"sat": 2 / 3, "ran": 1 / 3})
    assert chances("dog")["cat"] == pytest.approx(3 / 12)


@pytest.mark.parametrize(
    "settings", [{}, {"unit": "letters", "text_length": 12}, {"order": 1}, {"normalisation": 1}]
)
def test_the_sample_text(settings, tmp_path):
    lesson = lesson_of(LAB, model="text", **settings)
    walk(lesson, tmp_path)
    assert "held-out prompts" in str(lesson.frame(len(lesson) - 1).notes[0])


@pytest.mark.parametrize("text", ["one", "吾輩は猫である。名前はまだ無い。", "=a b. " * 30])
@pytest.mark.parametrize("prompt", ["", "unheard of", "!"])
def test_awkward_texts(text, prompt, tmp_path):
    walk(lesson_of(LAB, {"text": ("own.txt", text)}, {"prompt": prompt}, model="text"), tmp_path)


def test_an_edited_table_is_scaled_and_may_have_dead_ends(tmp_path):
    table = (("", "good", "3"), ("start", "bad", "1"), ("good", "stop", "50%"), ("x", "y", "0"))
    lesson = lesson_of(LAB, choices={"table": table, "end": "stop"}, table_length=5)
    assert "“good stop” at 0.75" in walk(lesson, tmp_path)
    assert "scaled" in str(lesson.frame(0).notes[0])


def test_exhaustive_search_may_give_up(monkeypatch, tmp_path):
    monkeypatch.setattr(search, "MOST_SCORED", 1)
    assert "too many" in walk(lesson_of(LAB), tmp_path)


@pytest.mark.parametrize(
    "choices",
    [{"widths": "0"}, {"widths": "two"}]
    + [
        {"table": (row,)}
        for row in (("a", "a", "1"), ("", "a", "-1"), ("", "", "1"), ("", "a", "x"))
    ],
)
def test_bad_input_is_refused(choices):
    with pytest.raises(StepglassError):
        lesson_of(LAB, choices=choices)


@pytest.mark.parametrize("text", ["", " ... "])
def test_a_text_without_words_is_refused(text):
    with pytest.raises(StepglassError):
        lesson_of(LAB, {"text": ("own.txt", text)}, model="text")


@pytest.mark.realdata
def test_a_novel(tmp_path):
    text = (DATA / "text/en_moby_dick.txt").read_text(encoding="utf-8")[:100_000]
    lesson = lesson_of(LAB, {"text": ("moby.txt", text)}, {"prompt": "It was"}, model="text")
    walk(lesson, tmp_path)
    assert lesson.exhaustive.best.log_p >= lesson.beam.best.log_p


def test_the_search_is_shown_before_its_trial_and_lists_only_the_leaders():
    progress, settings = Progress(), {"model": "text", "width": 100, "order": 1, "normalisation": 1}
    lesson = LAB.run(Given(), LAB.settings.changed(**settings), progress)
    assert progress.so_far.beam is lesson.beam and lesson.claims and not progress.so_far.claims
    before, own = lesson.beam.rounds[1:3]
    everything = [
        Hypothesis((*parent.symbols, symbol), parent.log_p + log_p)
        for parent in before.open
        for symbol, log_p in lesson.rules.model.following(parent.symbols)
    ]
    assert own.kept == lesson.rules.in_order(everything)[:100]
    assert len(own.candidates) < 200 < own.scored == len(everything)
