"""What the tab takes from this package."""

from pathlib import Path
from typing import Any

PAGES = ()


def open_vectors(bench: Any, path: Path) -> None:
    """Shows a `.npy` file on the Speed page."""
