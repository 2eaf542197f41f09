"""The ways in which people write that a value is missing."""

import re

import polars as pl

# Among words, "none" or "missing" may be an answer, so fewer markers count there.
_AMONG_WORDS = r"NA|N/A|n/a|#N/A|<NA>|NaN|nan|NULL|null|\\N|\?|[-–—]|[нН]/[дД]"
_AMONG_VALUES = (
    r"(?i:#?n[./]?a\.?|<na>|nan|nat|null|nil|none|missing|unknown|\\n|n[./]d\.?|k\. ?a\."
    r"|н[./]?д\.?|нет данных|#н/д|[-–—−?.*_…]+)"
)
ERROR = r"#[A-Z/0]{3,8}[!?]|#NV|#N/A|Err:\d+"  # what a spreadsheet shows for a failed formula
_GAP = re.compile(_AMONG_VALUES)


def is_gap(text: str) -> bool:
    return bool(_GAP.fullmatch(text))


def markers_among_values(cells: pl.Series) -> list[str]:
    distinct = cells.unique(maintain_order=True)
    return distinct.filter(distinct.str.contains(f"^{_AMONG_VALUES}$")).to_list()


def markers_among_words(cells: pl.Series) -> list[str]:
    short = cells.filter(cells.str.len_bytes() <= 5).unique(maintain_order=True)
    is_marker = short.str.contains(f"^(?:{_AMONG_WORDS})$")
    markers, words = short.filter(is_marker).to_list(), short.filter(~is_marker)
    meant = set()
    if "+" in words:
        meant.add("-")
    if len(words) > 1 and words.str.contains("^[A-Z]{2}$").all():
        meant.add("NA")  # Namibia, or North America
    return [marker for marker in markers if marker not in meant]
