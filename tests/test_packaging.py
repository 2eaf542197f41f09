"""What can be checked without building. `run.py check` tries the installers themselves."""

import tomllib
from importlib import import_module

import pytest
from packaging.requirements import Requirement

from tests.samples import ROOT


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "packaging")
    return import_module


def test_every_dependency_has_a_pin_that_suits_it(script):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    for needed in map(Requirement, project["dependencies"]):
        assert script("targets").PINS[needed.name.lower()] in needed.specifier


@pytest.mark.parametrize(
    ("module", "library", "inside"),
    [
        ("{}.pyd", "{}.dll", ""),
        ("{}.abi3.so", "Qt/lib/lib{}.so.6", ""),
        ("{}.abi3.so", "Qt/lib/{}.framework", "/Versions/A/binary"),
    ],
)
def test_pruning_keeps_just_the_qt_that_the_source_imports(
    script, tmp_path, module, library, inside
):
    def binary(name, *linked):
        names = (library.format(each).rpartition("/")[2] for each in linked)
        (tmp_path / "PySide6" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "PySide6" / name).write_text("\0".join(["", *names, ""]))
        return tmp_path / "PySide6" / name

    (tmp_path / "new_workbench.py").write_text("from PySide6.QtPdf import QPdfDocument")
    needed = {
        binary(module.format("QtPdf"), "Qt6Pdf"),
        binary(library.format("Qt6Pdf") + inside, "Qt6Core"),
        binary(library.format("Qt6Core") + inside),
        binary("plugins/iconengines/svg", "Qt6Svg"),
        binary(library.format("Qt6Svg") + inside, "Qt6Core"),
    }
    binary(module.format("QtQml"), "Qt6Qml")
    binary(library.format("Qt6Qml") + inside, "Qt6Core")
    pruning = script("pruning")
    pruning.prune_qt(tmp_path / "PySide6", pruning.qt_modules_of(tmp_path))
    assert set(filter(lambda path: path.is_file(), tmp_path.glob("PySide6/**/*"))) == needed
