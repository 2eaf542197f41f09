"""Cells that a person chose, held by their rows' content so that they can be found again."""

import base64
import hashlib
from collections.abc import Iterable, Sequence
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from pydantic import model_validator

from engine.core.parameters import Parameters
from engine.imputation.cells import Rows
from engine.tables import Table

Prints = NDArray[np.uint64]

NOWHERE, SEVERAL = -1, -2
_RECORD = np.dtype([("row", "<u4"), ("print", "<u8")])


class Pick(Parameters):
    """Some rows by some columns. It holds a fingerprint of each row, and none of its cells."""

    columns: tuple[str, ...]
    packed: str  # base64 of each row's number in the file and its fingerprint

    @classmethod
    def of(cls, table: Table, rows: Rows, columns: Iterable[str]) -> Self:
        records = np.empty(len(rows), _RECORD)
        records["row"], records["print"] = table.rows.gather(rows), fingerprints(table, rows)
        return cls(columns=tuple(columns), packed=base64.b64encode(records.tobytes()).decode())

    @model_validator(mode="after")
    def _holds_rows(self) -> Self:
        if not len(self._records()):
            raise ValueError("no rows")
        return self

    def _records(self) -> NDArray[np.void]:
        return np.frombuffer(base64.b64decode(self.packed, validate=True), _RECORD)

    def __len__(self) -> int:
        return len(self.packed) * 3 // 4 // _RECORD.itemsize

    @property
    def file_rows(self) -> Rows:
        return self._records()["row"].astype(np.int64)

    def find(self, table: Table) -> Rows:
        """For each row, its place in the table: or NOWHERE, or SEVERAL if twins leave it open."""
        wanted = self._records()["print"]
        found = places_of(table, self.file_rows)
        there = np.flatnonzero(found >= 0)
        found[there[fingerprints(table, found[there]) != wanted[there]]] = NOWHERE
        if len(moved := np.flatnonzero(found < 0)):
            free = np.setdiff1d(np.arange(table.frame.height), found, assume_unique=False)
            found[moved] = _paired(wanted[moved], fingerprints(table, free), free)
        return found


def places_of(table: Table, file_rows: Rows) -> Rows:
    known = np.append(table.rows.to_numpy(), 0)
    places = np.searchsorted(known[:-1], file_rows)
    return np.where(known[places] == file_rows, places, NOWHERE)


def _paired(wanted: Prints, prints: Prints, rows: Rows) -> Rows:
    """Twins pair off in order, unless the table has more of them than were picked."""
    turn, twins = pl.int_range(pl.len()).over("print").alias("turn"), pl.len().over("print")
    asked = pl.DataFrame({"print": wanted}).with_columns(turn, asked=twins)
    offered = pl.DataFrame({"print": prints, "row": rows}).with_columns(turn, offered=twins)
    pairs = asked.join(offered, on=["print", "turn"], how="left", maintain_order="left")
    row = pl.when(pl.col("offered") > pl.col("asked")).then(SEVERAL).otherwise("row")
    return pairs.select(row.fill_null(NOWHERE)).to_series().to_numpy()


def plain_name(name: str) -> str:
    return " ".join(name.casefold().split())


def column_like(name: str, names: Sequence[str]) -> str | None:
    """Next month's file may spell a name in another letter case."""
    if name in names:
        return name
    alike = [each for each in names if plain_name(each) == plain_name(name)]
    return alike[0] if len(alike) == 1 else None


def fingerprints(table: Table, rows: Rows) -> Prints:
    """Of the rows as they were read. The order of the columns and the file's dialect do not count.

    Recipes store these, and polars' own hashes change from one version to the next.
    """
    total = np.zeros(len(rows), np.uint64)
    strays = table.strays.partition_by("column", as_dict=True)
    for column in table.frame:
        bits = _bits(column.gather(rows))
        if (own := strays.get((column.name,))) is not None:
            texts = pl.Series(rows).replace_strict(own["index"], own["text"], default=None)
            bits += _bits(texts)
        total += _stirred(bits ^ np.uint64(_text_bits(plain_name(column.name))))
    return total


def _bits(cells: pl.Series) -> Prints:
    if cells.dtype.is_temporal() or cells.dtype.is_numeric():
        stored = cells.dt.epoch("us") if cells.dtype in (pl.Date, pl.Datetime) else cells
        stored = stored.to_physical() if stored.dtype.is_temporal() else stored
        # 5 and 5.0 are the same; the remainder tells apart integers too long for a float.
        numbers = stored.cast(pl.Float64).fill_nan(None).to_numpy() + 0.0
        bits = np.where(np.isnan(numbers), 0, numbers.view(np.uint64) + np.uint64(1))
        if stored.dtype.is_integer() and (long := np.abs(numbers) >= 2**53).any():
            bits[long] += (stored.filter(long) % 2**20).to_numpy().astype(np.uint64)
        return bits.astype(np.uint64)
    if cells.dtype.is_nested() or cells.dtype in (pl.Binary, pl.Object):
        cells = pl.Series([None if each is None else repr(each) for each in cells.to_list()])
    texts = cells.cast(pl.String)
    distinct = texts.drop_nulls().unique()
    known = pl.Series([_text_bits(each) for each in distinct.to_list()], dtype=pl.UInt64)
    coded = texts.replace_strict(distinct, known, default=0, return_dtype=pl.UInt64)
    return coded.fill_null(0).to_numpy(writable=True)


def _text_bits(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), "little")


def _stirred(bits: Prints) -> Prints:
    """The last step of SplitMix64: each bit of the result depends on all those given."""
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits = (bits ^ (bits >> np.uint64(shift))) * np.uint64(factor)
    return bits ^ (bits >> np.uint64(31))
