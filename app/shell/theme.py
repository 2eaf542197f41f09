"""One spacing scale, one accent, and colours that mean the same on every page."""

from dataclasses import asdict, dataclass
from pathlib import Path
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from app.shell.paths import resource_path
from engine.core.messages import msg

TIGHT, SMALL, MEDIUM, LARGE, WIDE = 4, 8, 12, 16, 24

CHOICES = {
    "system": msg("Like the system"),
    "light": msg("Light"),
    "dark": msg("Dark"),
    "contrast": msg("High contrast"),
}


@dataclass(frozen=True)
class Colours:
    """The five meanings follow Okabe and Ito's palette, which the colour-blind can tell apart."""

    window: str
    panel: str
    inset: str
    line: str
    text: str
    muted: str
    faint: str
    accent: str
    on_accent: str
    accent_wash: str
    error_wash: str
    candidate: str  # still in the race
    accepted: str
    rejected: str
    chosen: str  # what the user clicked
    gap: str  # a missing value


LIGHT = Colours(
    window="#eef0f4", panel="#ffffff", inset="#f4f5f8", line="#d5d9e0",
    text="#1a1f29", muted="#565f6e", faint="#a6adb9",
    accent="#2458d3", on_accent="#ffffff", accent_wash="#e2eafc", error_wash="#fce9df",
    candidate="#2f8fce", accepted="#00805d", rejected="#c24f00", chosen="#b07800", gap="#a8478c",
)  # fmt: skip
DARK = Colours(
    window="#14171c", panel="#1e222a", inset="#272c36", line="#39404d",
    text="#e8ebf0", muted="#a5adba", faint="#626b7a",
    accent="#7ba4ff", on_accent="#0e1524", accent_wash="#27354f", error_wash="#45281a",
    candidate="#56b4e9", accepted="#1fcf9c", rejected="#ff8440", chosen="#f0e442", gap="#e08fc0",
)  # fmt: skip
# A projector in a lit room washes out greys and pale lines.
CONTRAST = Colours(
    window="#ffffff", panel="#ffffff", inset="#eceef2", line="#6b7280",
    text="#000000", muted="#3a4150", faint="#737b88",
    accent="#0033b8", on_accent="#ffffff", accent_wash="#d0deff", error_wash="#ffdcc7",
    candidate="#0072b2", accepted="#006b4a", rejected="#b83c00", chosen="#9a6400", gap="#962d79",
)  # fmt: skip
ON_PICTURES = DARK  # bright marks show best on a photo, in either theme

_HEAT_STOPS = (
    "#1b0c41",
    "#4a0c6b",
    "#781c6d",
    "#a52c60",
    "#cf4446",
    "#ed6925",
    "#fb9b06",
    "#f7d13d",
    "#fcffa4",
)

_current = LIGHT


def colours() -> Colours:
    """Widgets that paint themselves read this each time; a change repaints them all."""
    return _current


def colour(name: str) -> str:
    """One of `Colours` by its name, or else a colour such as #112233 as it is."""
    return name if name.startswith("#") else str(getattr(_current, name))


def faded(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def heat_colour(share: float) -> QColor:
    """From dark at 0 to bright at 1, so that it also reads in grey."""
    position = share * (len(_HEAT_STOPS) - 1)
    index = min(int(position), len(_HEAT_STOPS) - 2)
    low, high, mix = QColor(_HEAT_STOPS[index]), QColor(_HEAT_STOPS[index + 1]), position - index
    channels = ((low.red(), high.red()), (low.green(), high.green()), (low.blue(), high.blue()))
    return QColor(*(round(start + (end - start) * mix) for start, end in channels))


def apply_theme(window: QWidget, choice: str) -> None:
    global _current
    system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    named = {"light": LIGHT, "dark": DARK, "contrast": CONTRAST}
    _current = wanted = named.get(choice, DARK if system_is_dark else LIGHT)
    sheet = Template(Path(resource_path("style.qss")).read_text(encoding="utf-8")).substitute(
        asdict(wanted),
        icons=resource_path("icons"),
        tick="tick-dark.svg" if wanted is DARK else "tick-light.svg",
    )
    if QApplication.palette() != (palette := _palette(wanted)):
        QApplication.setPalette(palette)
    if window.styleSheet() != sheet:
        window.setStyleSheet(sheet)  # on the application, it would restyle each widget many times


def _palette(theme: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.panel), QColor(theme.window))
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), theme.text),
        ((role.Base, role.ToolTipBase), theme.panel),
        ((role.AlternateBase,), theme.inset),
        ((role.Highlight, role.Link, role.Accent), theme.accent),
        ((role.HighlightedText,), theme.on_accent),
        ((role.PlaceholderText,), theme.muted),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.faint))
    return palette
