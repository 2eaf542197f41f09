"""What a table's values suggest although they were read rightly: a code for gaps, a label spelled
in two ways."""

import re
from collections.abc import Collection
from dataclasses import dataclass

import polars as pl

from engine.core.messages import Message, counted, msg
from engine.tables.findings import Question, Reading, some
from engine.tables.parameters import listed
from engine.tables.table import Table

_LOOKS_LIKE_A_CODE = re.compile(r"-1|-?9{2,}|-9|-[1-9]00+")
_FAR = 1.0  # in widths of the range that holds the middle 90% of the other values
_VALUES_TO_JUDGE = 20_000
_MOST_LABELS = 1000


def suspected_gap_codes(table: Table) -> dict[str, list[str]]:
    """Numbers such as -999 that repeat at one end of a column, apart from the rest. By code, the
    columns that have it."""
    found: dict[str, list[str]] = {}
    for column in table.frame:
        if column.dtype.is_numeric():
            sample = column.gather_every(1 + len(column) // _VALUES_TO_JUDGE).cast(pl.Float64)
            known = sample.filter(sample.is_finite())
            for end in dict.fromkeys([*known.bottom_k(1), *known.top_k(1)]):
                if _LOOKS_LIKE_A_CODE.fullmatch(code := f"{end:.15g}") and _stands_apart(
                    known, end
                ):
                    found.setdefault(code, []).append(column.name)
    return found


def _stands_apart(known: pl.Series, code: float) -> bool:
    others = known.filter(known != code).sort()
    if len(known) - len(others) < 2 or others.n_unique() < 3:
        return False
    if code < 0 < others[0]:
        return True
    usual = others[int(0.95 * (len(others) - 1))] - others[int(0.05 * len(others))]
    return bool(min(abs(code - others[0]), abs(code - others[-1])) > _FAR * usual)


def gap_code_question(
    table: Table, codes: dict[str, list[str]], real: Collection[str] = ()
) -> Question | None:
    """About the first code that is not known to be `real`. The first reading is the code itself,
    as a number; the second is the new value of the `gaps` setting."""
    for code, names in codes.items():
        if code not in real:
            count = sum(int((table.frame[name] == float(code)).sum()) for name in names)
            question = counted(
                "Does {code} stand for a missing value? It is in {n:,} cell of {names}.",
                "Does {code} stand for a missing value? It is in {n:,} cells of {names}.",
                count,
                code=code,
                names=some(names, 2),
            )
            markers = ";".join((*listed(table.parameters.gaps), code))
            no, yes = msg("No, it is a real number"), msg("Yes, read it as a gap in every column")
            return Question("gaps", question, (Reading(code, str(no)), Reading(markers, str(yes))))
    return None


@dataclass(frozen=True)
class Respelling:
    column: str
    spellings: tuple[str, ...]  # the commonest first

    @property
    def message(self) -> Message:
        return msg(
            "“{name}” spells one label in several ways: {spellings}.",
            name=self.column,
            spellings=some(list(self.spellings), 4),
        )


def respellings(column: pl.Series) -> list[Respelling]:
    """Labels that differ only in letter case or spaces."""
    if column.dtype != pl.String or column.head(_VALUES_TO_JUDGE).n_unique() > _MOST_LABELS:
        return []
    counts = column.alias("label").drop_nulls().value_counts()
    plain = pl.col("label").str.to_lowercase().str.replace_all(r"\s+", "").alias("plain")
    commonest_first = counts.sort("count", "label", descending=[True, False])
    groups = commonest_first.group_by(plain, maintain_order=True).agg("label")["label"]
    return [
        Respelling(column.name, tuple(each))
        for each in groups.filter(groups.list.len() > 1).to_list()
    ]
