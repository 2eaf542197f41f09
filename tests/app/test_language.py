"""The window in Russian."""

import re
import threading

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QDialogButtonBox
from shiboken6 import isValid

from app.shell import language, preferences
from app.shell.jobs import Job
from engine.core.messages import msg


@pytest.fixture
def russian_system(monkeypatch):
    monkeypatch.setattr(language, "_ASKED_AT_LAUNCH", ["ru_RU.UTF-8"])
    language.apply_language("system")
    yield
    language.apply_language("en")


def qt_says_cancel():
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
    return buttons.buttons()[0].text()


def test_a_russian_system_gives_a_russian_window(russian_system, detector):
    assert detector.window.tab_bar.tabText(0) == "Начало"
    assert qt_says_cancel() == "Отмена"
    box = detector.bench.forms[detector.page.settings_field].fields["scale_factor"].box
    for typed, shown in (("1,25", "1,25"), ("1.3", "1,30"), ("1,400", "1,40")):
        detector.type_setting("scale_factor", typed)
        assert box.text() == shown
    settings = getattr(detector.bench.document, detector.page.settings_field)
    assert settings.scale_factor == 1.4


def test_english_can_be_chosen_on_a_russian_system(russian_system, launch):
    language.apply_language("en")
    assert launch().window.tab_bar.tabText(0) == "Start"
    assert qt_says_cancel() == "Cancel"


def test_in_english_a_comma_is_read_as_the_box_allows(detector):
    fields = detector.bench.forms[detector.page.settings_field].fields
    detector.type_setting("scale_factor", "1,250")
    assert fields["scale_factor"].box.text() == "1.25"
    detector.type_setting("min_size", "1,000")
    assert fields["min_size"].box.text() == "1000 px"


def switch(user, title, meanwhile=lambda: None):
    successors = []
    user.window.replaced.connect(successors.append)
    (action,) = [each for each in user.window.menus.languages.values() if each.text() == title]
    action.trigger()
    meanwhile()
    user.wait_for(lambda: successors)
    old, user.window = user.window, successors[0]
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not isValid(old)
    user.window.mishaps.happened.connect(user.mishaps.append)
    user.window.activateWindow()
    user.settle()


def test_switching_the_language_keeps_the_work(detector, request):
    request.addfinalizer(lambda: language.apply_language("en"))
    detector.type_setting("scale_factor", "1.25")
    detector.key("Home")
    detector.key("Right")
    caption, document = detector.caption, detector.bench.document
    switch(detector, "Русский")
    assert detector.bench.document == document and detector.page.player.step == 1
    assert re.search("окн|окон", detector.caption)
    assert preferences.recall("language") == "ru"

    may_finish, finished = threading.Event(), []

    def export(progress):
        may_finish.wait(10)
        progress.check()
        finished.append(True)
        return msg("Saved “{name}”.", name="a")

    def let_it_finish():
        assert "Язык сменится" in detector.banner
        may_finish.set()

    detector.bench.run_export(Job(export))
    switch(detector, "English", let_it_finish)
    assert finished and detector.caption == caption
