"""Every string that people read gets the values that it names, and has a sound Russian."""

import ast
import re
import string
from collections import Counter
from importlib import import_module

import pytest

from tests.samples import ROOT

# Latin words that a Russian text may hold, besides abbreviations such as BPE and WordPiece.
NAMES = """
    Stepglass Unigram Excel Parquet Orange Mac Python Windows Graphviz Adam
    Alt Ctrl Shift Enter Esc Tab Delete Backspace Home End Page Down
    cos exp log max min
    best brute bpe true false
    low lower newest widest hug pug pun
"""

FIELD = re.compile(r"\{\w+(?::(?:[^{}|]|\{\w+\})*)?\}|%\(\w+\)\w")
AGREEING_FORMS = re.compile(r"\{\w+:[^{}|]*\|([^{}]*)\}")
NOT_PROSE = re.compile(
    r"--[a-z-]+( [a-z_]+)?"  # a flag and its value
    r"|[\w-]*([._=:@/]\w[\w-]*)+|\w+-(\d+|cli)"  # table.csv, utf-8
    r"|\w+(?=[(\[])"  # a function
    r"|\([A-Za-z -]+\)|«[A-Za-z -]+»",  # the English term beside the Russian, or a quotation
    re.ASCII,
)


@pytest.fixture(scope="module")
def catalogues():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(ROOT / "packaging")
        return import_module("catalogues")


@pytest.fixture(scope="module")
def uses(catalogues):
    return list(catalogues.uses())


@pytest.fixture(scope="module")
def russian(catalogues):
    """For each template and its plural: one form, or three."""
    return {
        key: list(entry.msgstr_plural.values()) or [entry.msgstr]
        for key, entry in catalogues.translations().items()
    }


def fields(*templates):
    """Each one's name and layout."""
    for template in templates:
        for _, name, layout, _ in string.Formatter().parse(template):
            if name is not None:
                yield name, layout
                yield from fields(layout)


def none_of(faults):
    faults = list(faults)
    assert not faults, "\n".join([f"{len(faults)} in all:", *map(str, faults[:100])])


def test_templates_are_literal_and_match_their_values(uses):
    assert len(uses) > 200
    for use in uses:
        place = f"{use.path}:{use.call.lineno}"
        assert all(isinstance(each, ast.Constant) for each in use.templates), place
        counts = {"n"} if use.key[1] else set()
        named = {name for name, _ in fields(*use.key)}
        assert named | counts == {keyword.arg for keyword in use.call.keywords} | counts, place


def test_every_string_is_translated(uses, russian):
    none_of((use.path, use.key[0]) for use in uses if use.key not in russian)


def test_no_entry_is_stale_or_hidden_by_another(catalogues, uses, russian):
    none_of(russian.keys() - {use.key for use in uses})
    # gettext finds a counted string by its singular alone.
    seen = Counter((each.msgid, bool(each.msgid_plural)) for each in catalogues.entries())
    none_of(key for key, times in seen.items() if times > 1)


def test_the_compiled_catalogue_is_fresh(catalogues):
    is_fresh = catalogues.COMPILED.read_bytes() == catalogues.compiled()
    assert is_fresh, "run packaging/catalogues.py"


def keeps_fields(key, text):
    english, own = set(fields(*key)), set(fields(text))
    printed = {(name, layout) for name, layout in own if "|" not in layout}
    count = {"n"} if key[1] else set()  # which any form may print or leave out
    wanted = [{name for name, _ in fields(each)} | count for each in key if each]
    rounded = {(name, layout.lstrip(",")) for name, layout in printed if "." in layout}
    for name, choice in own - printed:
        layout, *forms = choice.split("|")
        follows_rounding = name not in dict(rounded) or (name, layout.lstrip(",")) in rounded
        if name not in wanted[-1] or len(forms) != 3 or not follows_rounding:
            return False
    return (
        {name for name, _ in printed} | count in wanted
        and all(each in english or each[0] in count for each in printed)
        and text.count("&") == key[0].count("&")
    )


def test_a_translation_keeps_its_fields_and_their_layouts(russian):
    none_of(
        (key, text)
        for key, forms in russian.items()
        for text in forms
        if not keeps_fields(key, text) or len(forms) != (3 if key[1] else 1)
    )


def english_words(text):
    prose = NOT_PROSE.sub(" ", FIELD.sub(" ", AGREEING_FORMS.sub(r" \1 ", text)))
    return set(re.findall(r"\b[A-Za-z][a-z]{2,}\b", prose)) - set(NAMES.split())


def test_no_english_word_is_left(russian):
    texts = (text for forms in russian.values() for text in forms)
    none_of((words, text) for text in texts if (words := english_words(text)))


def words_after_counts(text):
    return set(re.findall(r"\{(n|\w+(?=:,))(?::,(?:\.0f|d)?)?\}\s([а-яё]+)\b", text))


def test_a_word_that_is_counted_can_agree(russian):
    """The catalogue itself tells which words change: those that it declines somewhere."""
    declined = set()
    for forms in russian.values():
        for choice in AGREEING_FORMS.findall(forms[0]):
            one, _, many = (each.split() for each in choice.split("|"))
            declined |= set(many[:1]) - set(one)
        declined |= {
            word for _, word in words_after_counts(forms[-1]) - words_after_counts(forms[0])
        }
    none_of(
        (word, forms[0])
        for forms in russian.values()
        for _, word in set.intersection(*map(words_after_counts, forms))
        if word in declined and not word.endswith("о")  # an impersonal «отложено» suits any count
    )


def test_the_checks_notice_what_they_are_for():
    key = ("{count:,} windows in {time:.0f} s", "")
    assert keeps_fields(key, "{count:,} {count:|окно|окна|окон} за {time:.0f} с")
    assert not keeps_fields(key, "{count} {count:|окно|окна|окон} за {time:.0f} с")
    assert not keeps_fields(key, "{count:,} {count:|окно|окон} за {time:.0f} с")
    assert not keeps_fields(key, "{count:,} за {time:.0f} {time:|секунду|секунды|секунд}")
    assert not keeps_fields(key, "{count:|окно|окна|окон} за {time:.0f} с")
    assert english_words("BPE: {rows:,} {rows:|row|строки|строк} в .csv, --help") == {"row"}
    assert words_after_counts("{rows:,} строк, {name} строк") == {("rows", "строк")}
