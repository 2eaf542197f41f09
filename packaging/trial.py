"""What every installed Stepglass must do, whichever system it is on."""

import json
import re
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from chores import Word, announce, fresh
from engine import __version__
from systems import System
from targets import DIST, ROOT

_FOLDER = "Мои документы 2"
_OWN_FILES = {
    "фото на стене.jpg": "resources/samples/photo-wall.jpg",
    "таблица осмотров.csv": "resources/samples/check-ups.csv",
    "моя работа.stepglass": "tests/app/version-1.stepglass",
}


def require(condition: object, claim: str) -> None:
    if not condition:
        sys.exit(f"FAILED: {claim}")
    print(f"ok: {claim}", flush=True)


@dataclass(frozen=True)
class Trial:
    name: str  # of the folder for its screenshots
    system: System
    window: Sequence[Word]  # how `stepglass` is started
    terminal: Sequence[Word]  # and `stepglass-cli`

    @property
    def documents(self) -> Path:
        return self.system.home / _FOLDER

    @property
    def photo(self) -> Path:
        return self.documents / next(iter(_OWN_FILES))

    def use(self) -> None:
        announce("Using it")
        fresh(self.documents)
        for name, source in _OWN_FILES.items():
            shutil.copyfile(ROOT / source, self.documents / name)
        kernels = fresh(self.documents / "kernels")  # empty, as on the very first launch
        launch = self._self_test(self.photo)
        seconds = re.findall(r"(?:first window|opened): (\S+)", launch)
        print("First window after {} s; faces boxed after {} s".format(*seconds))
        self._self_test(*(self.documents / name for name in _OWN_FILES))
        pages = self._self_test().count(": ok")
        require(pages, f"the self-test passes on {pages} pages")
        require(any(kernels.iterdir()), "the shipped kernels are copied to the user's cache")
        self.find_faces()
        # t-SNE runs in a child process, and brings in much of scikit-learn.
        table = ROOT / "resources/samples/penguins.csv"
        copy = Path(shutil.copy(table, self.documents))
        self._run(
            *self.terminal, "outliers", copy, "--method", "kernel_density", "--projection", "tsne"
        )
        shutil.copytree(self.documents / "pictures", DIST / self.name, dirs_exist_ok=True)

    def find_faces(self) -> None:
        require(__version__ in self._run(*self.terminal, "--version"), "the version is right")
        (found,) = json.loads(self._run(*self.terminal, "detect", self.photo, "--json"))
        require(
            len(found["boxes"]) == 4, f"the command line finds the faces in “{self.photo.name}”"
        )

    def require_own_files(self) -> None:
        kept = all((self.documents / name).exists() for name in _OWN_FILES)
        require(kept, "the user's files are still there")

    def _self_test(self, *files: Path) -> str:
        pictures = self.documents / "pictures"
        output = self._run(*self.window, "--self-test", pictures, *files)
        for file in files:
            require((pictures / f"{file.name}.png").exists(), f"the window opens “{file.name}”")
        return output

    def _run(self, *command: Word) -> str:
        cache = self.system.spell(self.documents / "kernels")
        output = self.system.run(*command, env={"NUMBA_CACHE_DIR": cache, "NUMBA_DEBUG_CACHE": "1"})
        if compiled := re.findall(r"data saved to (.*)", output):
            require(False, f"nothing is left to compile, but these were: {compiled}")
        return re.sub(r"(?m)^\[cache\] .*\n", "", output)
