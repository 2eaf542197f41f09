import os

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from app.shell.application import prepare
from app.widgets import motion
from tests.app.user import User


@pytest.fixture(scope="session", autouse=True)
def application(qapp):
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    prepare(qapp)
    motion.PACE = 20
    return qapp


@pytest.fixture
def launch(qtbot):
    """Opens windows, and fails the test if any of them met a bug."""
    users = []

    def open_window(*paths):
        users.append(User(qtbot, paths))
        return users[-1]

    yield open_window
    for user in reversed(users):
        user.leave()
    assert [mishap for user in users for mishap in user.mishaps] == []


@pytest.fixture
def user(launch):
    return launch()


@pytest.fixture
def detector(user):
    """A user who is looking at the Detector tab."""
    user.go_to("detector")
    return user


@pytest.fixture
def tables(user):
    """A user who is looking at the Tables tab."""
    user.go_to("tables")
    return user
