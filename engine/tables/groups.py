"""Joins a row of group names, as merged cells leave it, to the row of names under it."""

import re
from itertools import pairwise

from engine.tables.shapes import Kind, Shapes

_YEAR = re.compile(r"(18|19|20)\d\d")
_WORDS_OF_A_GROUP = 3


def joined_names(shapes: Shapes, upper: int) -> tuple[str, ...]:
    """Empty unless the row `upper` groups names in the next row."""
    if not 0 <= upper < len(shapes.rows) - 2 or not _holds_names(shapes, upper + 1):
        return ()
    groups, names = shapes.filled[upper], shapes.filled[upper + 1]
    if len(groups) < 2 or shapes.is_remark(upper) or not _holds_labels(shapes, upper):
        return ()
    spans = _spans(groups, names)
    if not _are_groups(groups, names, spans):
        return ()
    over = {place: groups[span.start] for span in spans for place in span if place in names}
    pairs = (
        dict.fromkeys((over.get(place) or groups.get(place, ""), names.get(place, "")))
        for place in range(len(shapes.rows[upper]))
    )
    return tuple(" ".join(pair).strip() for pair in pairs)


def _holds_labels(shapes: Shapes, at: int) -> bool:
    kinds = shapes.kinds[at]
    values = [cell for place, cell in shapes.filled[at].items() if kinds[place] is not Kind.WORDS]
    return all(map(_YEAR.fullmatch, values))


def _holds_names(shapes: Shapes, at: int) -> bool:
    """Words or years, over values that are neither."""
    over_values = shapes.filled[at].keys() & shapes.value_columns
    return len(over_values) > 1 and _holds_labels(shapes, at) and not _holds_labels(shapes, at + 1)


def _spans(groups: dict[int, str], names: dict[int, str]) -> list[range]:
    """A group reaches to the next, whether it is written once or over each column."""
    starts = [place for place, group in groups.items() if groups.get(place - 1) != group]
    spans = [range(*ends) for ends in pairwise([*starts, max(*names, *groups) + 1])]
    if len(spans) > 1:
        # Where the last group repeats the names of the one before, what follows is not in it.
        before, last = spans[-2:]
        repeat = last[: len(before)]
        if len(before) > 1 and list(map(names.get, before)) == list(map(names.get, repeat)):
            spans[-1] = repeat
    return spans


def _are_groups(groups: dict[int, str], names: dict[int, str], spans: list[range]) -> bool:
    """Rather than a title in several cells."""
    sizes = [sum(place in names for place in span) for span in spans]
    if max(sizes) < 2:
        return False
    if len(set(names.values())) < len(names):
        return True
    if 1 in sizes:
        return False
    are_short = all(
        len(group.split()) <= _WORDS_OF_A_GROUP and ":" not in group for group in groups.values()
    )
    return are_short or 0 in sizes
