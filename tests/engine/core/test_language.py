"""Plurals, the spelling and reading of numbers, and the choice of a language."""

import errno
import json
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.cli.main import main
from engine.core.errors import system_reason
from engine.core.language import first_known, language, speaking
from engine.core.messages import counted, msg, numeral, tr, typed_number
from tests.samples import ROOT, seeded

WINDOWS = "{n:,} {n:|окно|окна|окон}"
PENGUINS = str(ROOT / "resources/samples/penguins.csv")


@pytest.fixture
def russian():
    with speaking("ru"):
        yield


@pytest.mark.parametrize(
    ("n", "expected"),
    [
        (0, "0 окон"),
        (1, "1 окно"),
        (4, "4 окна"),
        (11, "11 окон"),
        (21, "21 окно"),
        (112, "112 окон"),
        (-2, "-2 окна"),
        (np.int64(1001), "1\xa0001 окно"),
        (1.5, "1,5 окна"),
        (np.float32(25.5), "25,5 окна"),
    ],
)
def test_a_word_agrees_with_its_number(russian, n, expected):
    assert tr(WINDOWS, n=n) == expected


def test_a_word_agrees_with_the_number_as_rounded(russian):
    assert tr("{x:.0f} {x:.0f|раз|раза|раз}", x=4.7) == "5 раз"


@seeded(200)
@given(st.integers(0, 10**9))
def test_an_agreeing_field_follows_the_catalogues_plural_rule(n):
    with speaking("ru"):
        assert tr("{n:|0|1|2}", n=n) == str(language().catalogue.plural(n))


def test_a_message_is_worded_when_it_is_shown():
    going_on = counted("Going on after {n} stage.", "Going on after {n} stages.", 21)
    nested = msg("Problem: {problem}", problem=going_on)
    with speaking("ru"):
        assert str(nested) == "Проблема: Обучение продолжается после 21 ступени."
    assert str(nested) == "Problem: Going on after 21 stages."


def test_numbers_are_spelled_but_texts_are_left_alone(russian):
    filled = tr("{a:,.1f}; {b:.1%}; {name}", a=1234.5, b=0.125, name="1,5.csv")
    assert filled == "1\xa0234,5; 12,5%; 1,5.csv"


@seeded(200)
@given(
    st.floats(-1e12, 1e12),
    st.sampled_from([",.0f", ",.2f", ".3f", ",.3f", "g"]),
    st.sampled_from(["en", "ru"]),
)
def test_a_number_is_read_back_as_it_was_spelled(value, layout, code):
    with speaking(code):
        assert typed_number(numeral(value, layout)) == float(format(value, layout.lstrip(",")))


@pytest.mark.parametrize(
    ("text", "in_english", "in_russian"),
    [
        ("1,000", 1000, 1),
        *((text, 0.5, 0.5) for text in ("0,5", "0.5", ",5", "0,500", "5e-1")),
        *((text, 1234.5, 1234.5) for text in ("1,234.5", "1.234,5", "1 234,5", "1234,500")),
        *((text, 10**6, 10**6) for text in ("1,000,000", "1.000.000", "1\xa0000\xa0000")),
        ("−1.000", -1, -1),
        *((text, None, None) for text in ("", "1,2,3", "1,23.4", "nan", "1e999", "много")),
    ],
)
def test_typed_numbers(text, in_english, in_russian):
    assert typed_number(text) == in_english
    with speaking("ru"):
        assert typed_number(text) == in_russian


@pytest.mark.parametrize(
    ("locales", "code"),
    [
        (["ru_RU.UTF-8"], "ru"),
        (["uk-UA", "ru-Cyrl-UA", "en"], "ru"),
        (["en_GB", "ru"], "en"),
        (["rue_SK"], "en"),
        (["C.UTF-8"], "en"),
        ([], "en"),
    ],
)
def test_the_first_known_language_is_taken(locales, code):
    assert first_known(locales) == code


def test_the_systems_reasons_are_translated(russian):
    assert str(system_reason(OSError(errno.ENOSPC, "No space"))) == "на диске нет места"
    assert system_reason(OSError(errno.EDOM, "Something rare")) == "Something rare"


def test_the_command_line_complains_in_russian(russian, capsys):
    with pytest.raises(SystemExit):
        main(["table"])
    complaint = capsys.readouterr().err
    assert "не указаны обязательные аргументы: ФАЙЛ" in complaint
    assert not re.search("usage|error", complaint)


def test_json_is_the_same_in_any_language(capsys):
    words = ["tree", PENGUINS, "--target", "species", "--prune", "none", "--json"]
    assert main(words) == 0
    english = json.loads(capsys.readouterr().out)
    with speaking("ru"):
        assert main(words) == 0
    assert json.loads(capsys.readouterr().out) == english


def test_a_flag_takes_a_comma_unless_it_has_two_readings(russian, capsys):
    words = ["outliers", PENGUINS, "--method", "z_score", "--threshold"]
    assert main([*words, "2,5"]) == 0
    assert "При пороге 2,5 " in capsys.readouterr().err
    assert main([*words, "2,500"]) == 1
