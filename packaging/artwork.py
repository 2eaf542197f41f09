"""The icon in each system's format, drawn from the one SVG file."""

from pathlib import Path

from PIL import Image, ImageOps
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage, QImageReader

from targets import ROOT

ICON = ROOT / "resources" / "icons" / "stepglass.svg"


def icon(side: int) -> Image.Image:
    reader = QImageReader(str(ICON))
    reader.setScaledSize(QSize(side, side))
    drawn = reader.read().convertToFormat(QImage.Format.Format_RGBA8888)
    return Image.frombytes("RGBA", (side, side), bytes(drawn.constBits()))


def save_windows_icon(path: Path) -> None:
    smaller = [icon(side) for side in (16, 20, 24, 32, 40, 48, 64, 128)]
    sizes = [each.size for each in smaller]
    icon(256).save(path, sizes=[*sizes, (256, 256)], append_images=smaller)


def save_macos_icon(path: Path) -> None:
    ImageOps.expand(icon(824), 100).save(path)  # the Dock's icons all have this margin


def save_wizard_panel(path: Path) -> None:
    """For the left of the wizard's pages, at twice the size, for sharp screens."""
    mark = icon(256)
    panel = Image.new("RGBA", (328, 628), mark.getpixel((128, 8)))
    panel.alpha_composite(mark, (36, 130))
    panel.convert("RGB").save(path)
