"""What was chosen on a sample means the same in every language."""

import re

import pytest

from engine.core.language import speaking
from engine.labs.catalogue import LABS
from engine.labs.controls import Cells, Choice, Columns
from tests.engine.labs.walking import lesson_of

BY_NAME = {lab.name: lab for lab in LABS}
CHOSEN = {
    "beam": ({"table": (("start", "a", "0.7"), ("start", "b", "0.3"), ("a", "b", "1"))}, {}),
    "forecast": ({"shown": "Station", "factors": ("Offer",)}, {"backtests": 2}),
    "variance": ({"target": "hour of the day"}, {"part": "middle"}),
    "few": ({"positive": "running", "inputs": ("sensor 2", "sensor 12")}, {"repeats": 2}),
    "embed": ({"followed": "Viewer 007"}, {}),
    "rules": ({"rule": (("home", "= owned", "or"), ("debt", "≥ 30.5", "and"))}, {"rows": 40}),
    "worth": ({"in_time": ("bank check", "amount"), "measure": "Recall"}, {"part": "checklist"}),
}


def numbers_in(lesson):
    """Of each caption, in any order and however they are spelled."""
    captions = (
        re.sub(r"(?<=\d)[.,\s](?=\d)", "", str(lesson.caption(at))) for at in range(len(lesson))
    )
    return [sorted(re.findall(r"\d\d+", each)) for each in captions]


def answers_on_show(lesson):
    answers = {each.key: each.current for each in lesson.controls if isinstance(each, Choice)}
    for each in lesson.controls:
        if isinstance(each, Columns):
            answers[each.key] = tuple(each.current)
        elif isinstance(each, Cells):
            answers[each.key] = tuple(map(tuple, each.rows))
    return answers


@pytest.mark.parametrize("name", CHOSEN)
def test_choices_survive_a_change_of_language_both_ways(name):
    lab, (choices, settings) = BY_NAME[name], CHOSEN[name]
    english = lesson_of(lab, None, choices, **settings)
    numbers, shown = numbers_in(english), answers_on_show(english)
    with speaking("ru"):
        russian = lesson_of(lab, None, choices, **settings)
        assert numbers_in(russian) == numbers
        assert not re.search(
            r"\d\.\d", " ".join(str(russian.caption(at)) for at in range(len(russian)))
        )
        translated = answers_on_show(russian)
    back = answers_on_show(lesson_of(lab, None, translated, **settings))
    assert all(back[key] == shown[key] for key in choices)


def test_the_story_is_in_the_language_on_show_unless_the_prompt_is_in_another():
    def found(choices):
        lesson = lesson_of(BY_NAME["beam"], None, choices, model="text")
        assert lesson.beam.best.probability > 5 * lesson.greedy.best.probability
        return lesson.written(lesson.beam.best)

    with speaking("ru"):
        assert found({}) == "маяк горит всю ночь."
        assert found({"prompt": "the"}) == "lamp burns all night."
    assert found({"prompt": "опять"}) == "маяк горит всю ночь."


def test_the_simulated_customers_follow_the_language():
    def across():
        return lesson_of(BY_NAME["worth"], part="churn").view(0, None).main.across

    assert across() == "days idle"
    with speaking("ru"):
        assert not across().isascii()
