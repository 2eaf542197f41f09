"""The single keys of presenter mode."""

from dataclasses import dataclass

from engine.core.messages import Message, msg


@dataclass(frozen=True)
class Tool:
    name: str
    key: str
    also: str  # what the same key types in the Russian layout, and what a clicker sends
    icon: str
    title: Message


TOOLS = (
    Tool("spotlight", "S", "Ы", "spotlight-beam", msg("Spotlight on the pointer")),
    Tool("pen", "P", "З", "pen", msg("Draw with the pen")),
    Tool("erase", "E", "У", "eraser", msg("Erase the drawing")),
    Tool("blank", "B", "И.Ю", "monitor-off", msg("Blank the screen")),
    Tool("why", "W", "Ц", "function-variant", msg("Show or hide the Why panel")),
    Tool("charts", "H", "Р", "chart-box-outline", msg("Show or hide the charts")),
    Tool("notes", "N", "Т", "note-text-outline", msg("Show or hide the notes")),
    Tool("contrast", "C", "С", "contrast-circle", msg("High contrast on or off")),
    Tool("smaller", "[", "Х", "format-font-size-decrease", msg("Smaller type")),
    Tool("larger", "]", "Ъ", "format-font-size-increase", msg("Larger type")),
    Tool("return", "R", "К", "restore", msg("Return to the scene")),
    Tool("swap", "X", "Ч", "swap-horizontal", msg("Swap the two screens")),
    Tool("leave", "Esc", "\x1b", "close", msg("Stop presenting")),
)
PRESENTER_KEYS = tuple((tool.key, tool.title) for tool in TOOLS)


def tool_for(typed: str) -> str | None:
    letter = typed.upper()
    found = (tool.name for tool in TOOLS if letter in (tool.key, *tool.also))
    return next(found, None)
