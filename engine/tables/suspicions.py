"""What a table's values suggest although they were read rightly: a code for gaps, a label spelled
in two ways, a book that is no table."""

import re
from collections.abc import Collection
from dataclasses import dataclass

import polars as pl

from engine.core.messages import Message, counted, msg
from engine.tables.findings import Question, Reading, some
from engine.tables.parameters import listed
from engine.tables.roles import Role, role_of
from engine.tables.table import Table

_LOOKS_LIKE_A_CODE = re.compile(r"-1|-?9{2,}|-9|-[1-9]00+")
_FAR = 1.0  # in widths of the range that holds the middle 90% of the other values
_VALUES_TO_JUDGE = 20_000
_MOST_LABELS = 1000
_AS_CYRILLIC = str.maketrans("abekmhopctxy", "авекмнорстху")
_LETTERS_OF_A_WORD = 5  # in fewer, two letters that changed places make another word
_LETTERS_OF_A_SENTENCE = 40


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
            "{spellings} look like one label of “{name}”.",
            name=self.column,
            spellings=some(list(self.spellings), 4),
        )


def respellings(column: pl.Series) -> list[Respelling]:
    """Labels that differ in letter case, spaces or Latin letters among Cyrillic ones; or a rare
    one in which two neighbouring letters of a common one have changed places."""
    if column.dtype != pl.String:
        return []
    start = column.head(_VALUES_TO_JUDGE).drop_nulls()
    if start.n_unique() > _MOST_LABELS or role_of(start) is not Role.CATEGORY:
        return []
    counts = column.alias("label").drop_nulls().value_counts()
    groups: dict[str, dict[str, int]] = {}
    for label, count in counts.sort("count", "label", descending=[True, False]).iter_rows():
        plain = _plain(label)
        common = (
            each for each in _swapped(plain) if sum(groups.get(each, {}).values()) >= 10 * count
        )
        group = groups.setdefault(plain if plain in groups else next(common, plain), {})
        # AA, Aa and aa are three genotypes.
        if len(plain) > 2 or not group or 5 * count <= max(group.values()):
            group[label] = count
    return [Respelling(column.name, tuple(each)) for each in groups.values() if len(each) > 1]


def _plain(label: str) -> str:
    # A space between digits or signs may mean something: 1 1/2 is not 11/2.
    plain = re.sub(r"(?<!\d) | (?!\d)", "", " ".join(label.lower().split()))
    return plain.translate(_AS_CYRILLIC) if re.search("[\u0430-\u044f]", plain) else plain


def _swapped(word: str) -> list[str]:
    if not (_LETTERS_OF_A_WORD <= len(word) <= _LETTERS_OF_A_SENTENCE and word.isalpha()):
        return []
    return [word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(len(word) - 1)]


def looks_like_prose(table: Table) -> bool:
    """Sentences in one column, or cut at their commas or spaces into rows of every length."""
    start = table.frame.head(_MOST_LABELS)
    words = [each for each in start if each.dtype == pl.String]
    filled = sum(each.count() for each in start)
    if table.grid.dialect is None or 10 * sum(each.count() for each in words) <= 9 * filled:
        return False
    letters = sum(each.str.len_chars().sum() for each in words)
    is_ragged = start.width == 1 or 3 * filled < 2 * start.height * start.width
    return bool(is_ragged and letters > _LETTERS_OF_A_SENTENCE * words[0].count())
