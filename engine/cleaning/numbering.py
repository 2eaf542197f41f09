"""A method counts the rows that it was given. People count the rows of their file."""

from dataclasses import replace

import polars as pl

from engine.core.messages import Message


def with_file_rows(message: Message, file_rows: pl.Series) -> Message:
    """Renumbers each value named `row`, which by convention counts a method's rows from 1."""

    def renumbered(name: str, value: object) -> object:
        if isinstance(value, Message):
            return with_file_rows(value, file_rows)
        return file_rows[int(str(value)) - 1] if name == "row" else value

    values = {name: renumbered(name, value) for name, value in message.values.items()}
    return replace(message, values=values)
