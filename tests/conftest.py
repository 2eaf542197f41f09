import os

os.environ["LANGUAGE"] = "en"

import pytest

from tests.samples import DATA


def pytest_runtest_setup(item):
    if item.get_closest_marker("realdata") and not DATA.is_dir():
        pytest.skip("../shared/data is absent")


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    """No test sees or changes the real preferences and autosaves."""
    monkeypatch.setenv("STEPGLASS_HOME", str(tmp_path / "home"))
    return tmp_path / "home"
