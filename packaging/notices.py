"""Gathers the licence of everything in an installer, for Help ▸ About."""

import json
import re
import sys
from collections.abc import Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path

from chores import write
from targets import HERE, Target

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_NOT_PROSE = (".py", ".pyi", ".xml", ".json")
# What a wheel owes its users but does not hold itself, in packaging/licences.
_MISSING = {
    "pyside6_essentials": ("Qt", "LGPL-3", "GPL-3"),
    "shiboken6": ("Qt", "LGPL-3", "GPL-3"),
    "qtawesome": ("icon-fonts", "Apache-2.0", "OFL-1.1"),
    "ziamath": ("OFL-1.1",),
    "pillow_heif": ("x265", "GPL-2", "LGPL-3", "GPL-3"),
}


def gather_licences(target: Target, conda_packages: list[Path]) -> None:
    folder = target.packages / "resources" / "licences"
    wheels = distributions(path=[str(target.packages)])
    for title, terms, files in (*map(_of_wheel, wheels), *map(_of_conda, conda_packages)):
        if not terms and not files:
            sys.exit(f"{title} states no licence. Give it one in packaging/notices.py.")
        write(folder / f"{title}.txt", "\n\n".join([title, terms, *_texts(files)]))


def _of_wheel(wheel: Distribution) -> tuple[str, str, list[Path]]:
    extra = _MISSING.get(wheel.name.lower().replace("-", "_"), ())
    files = [HERE / "licences" / f"{name}.txt" for name in extra]
    for file in wheel.files or ():
        if _LICENCE_FILE.search(str(file)) and file.suffix not in _NOT_PROSE:
            files.append(Path(file.locate()))
    facts = wheel.metadata
    terms = facts.get_all("License-Expression") or facts.get_all("License") or []
    homes = [*facts.get_all("Home-page", []), *facts.get_all("Project-URL", [])]
    return f"{wheel.name} {wheel.version}", "\n".join([*terms, *homes]), files


def _of_conda(package: Path) -> tuple[str, str, list[Path]]:
    facts = json.loads((package / "info" / "index.json").read_bytes())
    files = sorted(filter(Path.is_file, package.glob("info/licenses/**/*")))
    return f"{facts['name']} {facts['version']}", facts.get("license", ""), files


def _texts(files: list[Path]) -> Iterator[str]:
    names = {file.read_text("utf-8", errors="replace").strip(): file.name for file in files}
    for text, name in names.items():
        if "\0" not in text and not text.startswith("{\\rtf"):  # each has a plain twin
            yield f"──── {name} ────\n\n{text}"
