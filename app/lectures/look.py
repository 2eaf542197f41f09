"""What an audience sees besides the pictures."""

from dataclasses import dataclass, field


@dataclass
class Look:
    why: bool = False
    pins: dict[tuple[str, str], tuple[str, ...]] = field(default_factory=dict)  # by tab and page
