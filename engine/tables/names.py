"""Gives every column a name of its own that polars takes literally."""

from collections.abc import Mapping
from itertools import count

from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.tables.findings import Findings, some


def column_names(written: Mapping[int, str], findings: Findings) -> dict[int, str]:
    """From the names as written, by place."""
    tidy = {place: " ".join(name.split()) for place, name in written.items()}
    reserved, names = set(tidy.values()), {}
    taken: set[str] = set()
    for number, (place, name) in enumerate(tidy.items(), 1):
        base = name or f"Column {number}"  # not translated: recipes and exports hold it
        if base == "*" or (base.startswith("^") and base.endswith("$")):
            base = f"({base})"  # polars would read it as a pattern for many columns
        if base in taken or (base != name and base in reserved):
            numbered = (f"{base} ({n})" for n in count(2))
            base = next(each for each in numbered if each not in taken and each not in reserved)
        taken.add(base)
        names[place] = base
    renamed = [name for place, name in names.items() if name != tidy[place]]
    if renamed and any(tidy.values()):
        findings.problems.append(
            msg(
                "Columns with no name, or one that is taken, are now called {names}.",
                names=some(renamed),
            )
        )
    return names


def require_columns(wanted: tuple[str, ...], names: list[str]) -> None:
    for name in wanted:
        if name not in names:
            raise StepglassError(
                msg(
                    "The table has no column named “{name}”. It has {names}.",
                    name=name,
                    names=some(names, 12),
                )
            )
