"""Running programs and handling files, for the other scripts here."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

Word = str | Path


def announce(step: str) -> None:
    print(f"== {step}", flush=True)


def run(*command: Word, env: Mapping[str, str] | None = None) -> str:
    """Gives the program's output, and ends the script if the program is missing or fails."""
    if shutil.which(command[0]) is None:
        sys.exit(f"{command[0]} is not installed. docs/packaging.md lists what a build needs.")
    done = subprocess.run(
        command,
        env={**os.environ, **(env or {})},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    if done.returncode:
        words = " ".join(map(str, command))
        sys.exit(f"{done.stdout}{done.stderr}\nThis ended with code {done.returncode}: {words}")
    return done.stdout


def remove(paths: Iterable[Path]) -> None:
    for path in list(paths):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def fresh(folder: Path) -> Path:
    remove([folder])
    folder.mkdir(parents=True)
    return folder


def write(path: Path, text: str, executable: bool = False) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    path.chmod(0o755 if executable else 0o644)


def link_tree(source: Path, destination: Path) -> None:
    """A copy that takes no time or room, for wrapping up."""
    shutil.copytree(source, destination, symlinks=True, copy_function=os.link)


def size_of(folder: Path) -> int:
    return sum(path.lstat().st_size for path in folder.rglob("*") if not path.is_dir())
