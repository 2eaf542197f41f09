"""In every subject, a question's right answer is what the next frame does."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from engine.core.progress import Progress
from engine.core.sources import Source
from engine.images import read_image
from engine.labs.beam.lab import LAB
from engine.tokens import train
from engine.tokens.explanation import brief
from engine.tokens.quiz import quiz_of
from engine.trees.parameters import GrowParameters, HoldOutParameters, PruneParameters
from engine.trees.quiz import LinkQuiz, TrialQuiz
from engine.trees.tutor import Request, Tutor
from engine.vision import detect
from engine.vision.evaluator import FLAT, SKIPPED, TESTED
from engine.vision.quiz import SlideQuiz, StageQuiz
from engine.vision.report import report_window
from tests.engine.labs.walking import lesson_of
from tests.engine.tokens.naive_merges import random_text
from tests.engine.trees.naive import random_table
from tests.samples import WALL

PARTS = ["a", "b", "ab", "c", "<b>", "&", "{x}", " ", " ", " "]


def questions(quiz, steps=None):
    """Each with its step, checked for what all questions promise."""
    found = {step: quiz.question(step) for step in steps or range(len(quiz))}
    found = {step: each for step, each in found.items() if each}
    for step, each in found.items():
        assert each == quiz.question(step)
        assert 2 <= len(each.options) <= 4
        assert {option.is_right for option in each.options} == {True, False}
        assert len({(str(option.text), option.thing) for option in each.options}) == len(
            each.options
        )
        words = [each.prompt, each.why, *(option.figure for option in each.options)]
        assert all(map(str, words)) and "nan" not in " ".join(map(str, words)).split()
    return found


def right(question):
    return [each for each in question.options if each.is_right]


@pytest.mark.parametrize("method", ["bpe", "wordpiece"])
def test_a_pair_is_right_if_no_pair_of_the_text_beats_it(method):
    places = Counter()
    for seed in range(6):
        text = random_text(seed, PARTS, 300)
        learning = train(text, method, vocab_size=40)
        for step, question in questions(quiz_of(learning)).items():
            pieces = learning.pieces_at(step - 1, text)
            tokens = list(zip(map(brief, pieces.shown), pieces.words, strict=True))
            singles = Counter(name for name, _ in tokens)
            pairs = Counter((a, b) for (a, word), (b, same) in pairwise(tokens) if word == same)
            scores = {
                f"{a} + {b}": count / (1 if method == "bpe" else singles[a] * singles[b])
                for (a, b), count in pairs.items()
            }
            for option in question.options:
                assert option.is_right == (scores[option.text] == max(scores.values()))
            merged = " + ".join(
                brief(learning.tokenizer.shown(each))
                for each in learning.tokenizer.parents(learning.made_at(step))
            )
            places[[each.text for each in question.options].index(merged)] += 1
            assert merged in [each.text for each in right(question)]
    assert len(places) == 4 and max(places.values()) < places.total() / 2


def test_nothing_is_asked_where_all_pairs_tie():
    quiz = quiz_of(train("ab cd ab cd", "bpe", vocab_size=30))
    assert len(quiz) > 1 and not questions(quiz) and quiz.next_asked(0) is None


def test_the_right_token_is_the_only_one_that_unigram_loses():
    asked = 0
    for seed in range(4):
        learning = train(random_text(seed, PARTS, 300), "unigram", vocab_size=20)
        for step, question in questions(quiz_of(learning)).items():
            before, after = (
                {brief(each.shown(token)) for token in range(each.size)}
                for each in map(learning.tokenizer_at, (step - 1, step))
            )
            for option in question.options:
                assert option.text in before and option.is_right == (option.text not in after)
            asked += 1
    assert asked > 10


def request_for(seed):
    table = random_table(seed, classes=(2, 3, 0)[seed % 3], gaps=0.1 * (seed % 2))
    source = Source("table.csv", table.write_csv().encode())
    return Request(source, None, None, "y", None, GrowParameters(), HoldOutParameters(), None)


@pytest.mark.parametrize("seed", range(3))
def test_a_branch_is_right_if_no_link_is_weaker(seed):
    pruning = PruneParameters(cost="error" if seed == 1 else "impurity")
    links = Tutor().links(request_for(seed), pruning, ("", {}), Progress()).lesson
    quiz, path = LinkQuiz(links), links.path
    found = questions(quiz)
    assert found
    for step, question in found.items():
        before = quiz.scene(step - 1, True)
        (cut,) = np.flatnonzero(links.frame(step).closed & ~before.closed)
        ratios = path.ratios(before.closed)[0]
        assert cut in [each.thing for each in right(question)]
        for option in question.options:
            assert option.is_right == np.isclose(ratios[option.thing], ratios[cut], 1e-9, 0)
        assert before.lit is None and before.weakness is None
        assert "weakest" not in str(before.caption) and "Next" not in str(before.formula[0])


@pytest.mark.parametrize("seed", range(3))
def test_cut_is_right_if_the_pair_on_trial_folds(seed):
    hearings = Tutor().hearings(request_for(seed), Progress()).lesson
    quiz = TrialQuiz(hearings)
    found = questions(quiz)
    assert found
    for step, question in found.items():
        trial = quiz.scene(step - 1, True)
        assert question.options[0].is_right == hearings.frame(step).closed[trial.lit]
        assert str(trial.formula[1]).endswith("?")


@pytest.fixture(scope="module")
def found():
    return detect(read_image(WALL), min_size=60)


def test_a_window_is_asked_about_until_a_stage_rejects_it(found):
    fates = found.scan.fates
    for fate in np.unique(fates).tolist():
        quiz = StageQuiz(found, report_window(found, int((fates == fate).argmax())))
        answers = [each.options[0].is_right for each in questions(quiz).values()]
        assert answers == ([True] * (fate - TESTED) + [False] * (fate >= TESTED))[:22]


def test_the_sliding_window_is_drawn_from_every_kind_of_fate(found):
    quiz, fates, step, seen = SlideQuiz(found), found.scan.fates, 0, set()
    for _ in range(30):
        step = quiz.next_asked(step)
        (answer,) = right(questions(quiz, [step])[step])
        fate = fates[step]
        kind = "flat" if fate == FLAT else "early" if fate < TESTED + 3 else "late"
        assert ("every" if step in found.scan.hits else kind) in str(answer.text)
        seen.add(str(answer.text))
    assert len(seen) == 4
    assert quiz.question(int((fates == SKIPPED).argmax())) is None


def test_a_picture_too_small_for_a_window_has_no_questions():
    quiz = SlideQuiz(detect(np.zeros((5, 5), np.uint8)))
    assert not questions(quiz) and quiz.next_asked(0) is None


@pytest.mark.parametrize("seed", range(8))
def test_a_hypothesis_is_right_if_it_is_cut_or_ties_with_one_that_is(seed):
    rng = np.random.default_rng(seed)
    table = tuple(
        (after, symbol, str(rng.integers(1, 5))) for after in ("start", *"abc") for symbol in "abc."
    )
    lesson = lesson_of(LAB, choices={"table": table}, width=1 + seed % 5, table_length=5)
    for step, question in questions(lesson.quiz).items():
        own = lesson.beam.rounds[step // 2 - 1]
        best_cut = max(each.probability for each in own.candidates if each not in own.kept)
        nodes = [lesson.tree.nodes[each.thing] for each in question.options]
        assert any(node not in own.kept for node in nodes)
        for option, node in zip(question.options, nodes, strict=True):
            assert option.is_right == (node.probability < best_cut * (1 + 1e-9))
        race = lesson.quiz.view(step - 1, question.options[0].thing, question).charts[0]
        assert all("×" in row.figure and row.share is None for row in race.rows)
