import re
from importlib import import_module

import numpy as np
import pytest
from latex2mathml.converter import convert
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAction, QFont, QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from app.help.article import INLINE_FORMULA
from app.help.contents import places, shared_table, topics_of
from app.help.formulas import outlines, spelled, typeset
from app.help.shortcuts import Sheet
from app.help.topics import Bullets, Formula, Paper, Paragraph, sections_of, source_of
from app.help.viewer import Viewer
from app.lectures.keys import PRESENTER_KEYS
from app.shell import theme
from app.shell.language import apply_language
from app.shell.registry import TABS
from engine.core.language import NAMES
from engine.core.methods import MethodChoice
from tests.app.user import CTRL, PLAIN, has_colour
from tests.samples import ROOT

TOPICS = {topic for tab in TABS for topic in topics_of(tab)}
HEADINGS = {
    "en": ["The idea", "Formulas", "When it fails", "The paper"],
    "ru": ["Идея", "Формулы", "Когда не работает", "Первоисточник"],
}


@pytest.fixture
def speak():
    yield apply_language
    apply_language("en")


def blocks(topic, code, kind):
    every = (block for section in sections_of(topic, code) for block in section.blocks)
    return [each for each in every if isinstance(each, kind)]


def found(user):
    results = user.popup.results
    return [results.describe(place) for place in range(results.count)]


def search(user, text):
    if user.popup is None:
        user.key("K", CTRL)
    user.popup.query.selectAll()
    for letter in text:  # keyClicks knows only ASCII
        QApplication.sendEvent(user.popup.query, QKeyEvent(QEvent.Type.KeyPress, 0, PLAIN, letter))
    return found(user)


def choose(user, text):
    search(user, text)
    QTest.keyClick(user.popup.query, Qt.Key.Key_Return)
    user.close_popup()


def return_to_window(user):
    user.window.activateWindow()
    user.wait_for(user.window.isActiveWindow)


def press_f1(user):
    return_to_window(user)
    user.key("F1")
    return user.window.findChild(Viewer)


def heading(viewer):
    assert viewer.isVisible()
    return viewer.article.toPlainText().partition("\n")[0]


@pytest.mark.parametrize("tab", TABS, ids=lambda tab: tab.name)
def test_the_list_of_pages_and_methods_is_the_real_one(tab):
    bench = import_module(f"app.workbenches.{tab.name}").WORKBENCH
    listed = [place for place in places() if place.tab is tab]
    assert [place.page for place in listed] == [page.name for page in bench.page_types]
    for place, page in zip(listed, bench.page_types, strict=True):
        assert (place.title, place.short_title) == (getattr(page, "lab", page).title, page.title)
        settings = page.settings_field and getattr(bench.sample(), page.settings_field)
        real = {}
        if isinstance(settings, MethodChoice) and page.name != "compare":  # that one shows them all
            assert place.setting == "method"
            real = settings.titles
        elif place.setting is not None:
            (real,) = [e.ask.choices for e in settings.described() if e.name == place.setting]
        assert [(each.name, each.title) for each in place.methods] == list(real.items())


@pytest.mark.parametrize("code", NAMES)
def test_every_topic_has_its_four_parts(code):
    assert {path.stem for path in (ROOT / "resources/help" / code).iterdir()} == TOPICS
    for topic in TOPICS:
        sections = sections_of(topic, code)
        assert [each.heading for each in sections] == HEADINGS[code], topic
        for section, kind in zip(sections, (Paragraph, Formula, Bullets, Paper), strict=True):
            assert any(isinstance(each, kind) for each in section.blocks), (topic, kind)
        assert 100 <= len(source_of(topic, code).split()) <= 220, topic
        assert len(blocks(topic, code, Formula)) == len(shared_table("formulas")[topic]), topic
        assert blocks(topic, code, Formula | Paper) == blocks(topic, "en", Formula | Paper), topic
    cited = {paper.title for topic in TOPICS for paper in blocks(topic, code, Paper)}
    assert cited == {paper["title"] for paper in shared_table("papers").values()}


def test_every_formula_renders():
    pages = [(topic, code) for topic in TOPICS for code in NAMES]
    displayed = {part for page in pages for each in blocks(*page, Formula) for part in each.parts}
    inline = {latex for page in pages for latex in INLINE_FORMULA.findall(source_of(*page))}
    assert not any("$" in INLINE_FORMULA.sub("", source_of(*page)) for page in pages)
    for latex in displayed | inline:
        assert "\\" not in convert(latex), latex  # an unknown command is printed as it is
        image = typeset(latex, QFont("", 11), "#000000", 1, latex in inline)
        assert np.any(image.constBits()) and image.width() < 560, latex


def test_formulas_follow_the_screen_and_the_language(speak):
    coarse, fine = (typeset(r"\frac{a}{b}", QFont(), "#000000", each, False) for each in (1, 3))
    assert fine.size() == coarse.size() * 3
    speak("ru")
    assert outlines(spelled("0.5"), True) != outlines("0.5", True)


def test_f1_opens_the_method_on_show_and_follows_it(user):
    viewer = press_f1(user)
    assert heading(viewer) == "All topics" and not viewer.isModal()
    link = viewer.article.document().find("Kernel density")
    link.setPosition(link.selectionStart() + 2)
    user.click(viewer.article.viewport(), viewer.article.cursorRect(link).center())
    assert heading(viewer) == "Kernel density"
    QTest.keyClick(viewer.topics, Qt.Key.Key_Up)
    assert "Tukey" in viewer.article.toPlainText()

    user.press_button("Show it at work", viewer)
    chooser = user.bench.forms["outliers"].methods
    assert chooser.currentText() == "Box plot fences (IQR)" and not viewer.isVisible()
    assert heading(press_f1(user)) == "Box plot fences (IQR)"
    user.choose(chooser, "Robust z-score")
    assert heading(viewer) == "Robust z-score"
    user.go_to("tables", "gaps")
    assert heading(viewer) == "Why values are missing"

    user.window.choose_theme("dark")
    user.wait_for(lambda: has_colour(viewer.article, theme.DARK.inset), 5)
    assert not has_colour(viewer.article, theme.LIGHT.text)
    user.window.choose_theme("light")


def test_the_palette_finds_everything_without_loading_a_tab(user):
    for typed, first in {
        "integral": "Integral image · Detector · Page",
        "forst isol": "Isolation forest · Tables › Outliers · Method",
        "mahalanobsi": "Ellipse (Mahalanobis) · Tables › Outliers · Method",
        "beam": "Beam search · Labs · Lab",
        "lesson cascade": "How a cascade finds faces · Detector · Lesson",
        "viterbi": "Unigram · Tokens · Help",
        "open folder": "Open folder… · File · Ctrl+Shift+O",
        "вфкл": "Dark · View › Theme",
    }.items():
        assert search(user, typed)[0] == first
    assert search(user, "<b>zzz(") == [] and "Nothing" in user.popup.note.text()
    for unavailable in ("zzz", "next scene"):
        search(user, unavailable)
        QTest.keyClick(user.popup.query, Qt.Key.Key_Return)
    assert "not available" in user.popup.note.text()
    QTest.keyClick(user.popup.query, Qt.Key.Key_Escape)
    assert user.popup is None and not user.window.benches()


def test_the_palette_selects_a_method_and_runs_an_action(user):
    choose(user, "apply wordpiece")
    assert (user.window.tab_name, user.page.name) == ("tokens", "apply")
    assert user.bench.forms["method"].methods.currentText() == "WordPiece"
    return_to_window(user)
    choose(user, "undo")
    assert user.bench.forms["method"].methods.currentText() == "BPE"
    return_to_window(user)
    assert any("File › Export" in each for each in search(user, "export"))
    search(user, "unigram")
    while not found(user)[user.popup.results.marked].endswith("Help"):
        QTest.keyClick(user.popup.query, Qt.Key.Key_Down)
    QTest.keyClick(user.popup.query, Qt.Key.Key_Return)
    user.settle()
    assert heading(user.window.findChild(Viewer)) == "Unigram"


def test_in_russian_the_palette_takes_both_languages(speak, launch):
    speak("ru")
    user = launch()
    for russian, english in (("изолир лес", "isolation forest"), ("открыть папку", "open folder")):
        assert search(user, russian)[0] == search(user, english)[0]
        assert re.match("[А-Я]", search(user, english)[0])
    choose(user, "левенштейн справка")
    assert heading(user.window.findChild(Viewer)) == "Расстояние Левенштейна"


@pytest.mark.parametrize("code", NAMES)
def test_the_sheet_lists_every_key_and_fits(code, speak, launch):
    speak(code)
    user = launch()
    user.key("Slash", CTRL)
    sheet = user.window.findChild(Sheet)
    shown = {each.text() for each in sheet.findChildren(QLabel)}
    keys = (key for action in user.window.findChildren(QAction) for key in action.shortcuts())
    assert {key.toString(key.SequenceFormat.NativeText) for key in keys} <= shown
    assert {str(each) for pair in PRESENTER_KEYS for each in pair} <= shown
    assert sheet.width() <= 1280 and sheet.height() <= 680
    assert sheet.area.widget().size() == sheet.area.viewport().size()


def test_all_three_work_while_presenting(user):
    user.go_to("tokens")
    user.key("F5")
    return_to_window(user)
    choose(user, "apply wordpiece")
    viewer = press_f1(user)
    assert heading(viewer) == "WordPiece"
    QTest.keyClick(viewer.article, Qt.Key.Key_Escape)
    return_to_window(user)
    user.key("Slash", CTRL)
    assert user.window.findChild(Sheet).isVisible()
    assert user.window.presenter.is_on and not viewer.isVisible()
