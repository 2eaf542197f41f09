"""The ways in which the `tokenizers` library fails."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import tokenizers

_LONGEST_REASON = 120


@contextmanager
def panics_as_errors() -> Iterator[None]:
    """A damaged table makes Rust panic. That is no `Exception`, and its class has no module."""
    try:
        yield
    except BaseException as error:
        if type(error).__name__ != "PanicException":
            raise
        raise ValueError(str(error)) from error


def first_clause(error: Exception) -> str:
    """What follows it is advice for programmers."""
    reason = str(error).partition(". ")[0].partition(": either")[0]
    return reason.replace("the slim JSON reader", "the reader")[:_LONGEST_REASON]


def misnumbered(document: Mapping[str, Any], library: tokenizers.CompiledTokenizer) -> list[str]:
    """The added tokens to which the library, silently, gives other ids than the document does."""
    ids = {token.content: number for number, token in library.added_tokens.items()}
    return [
        each["content"]
        for each in document["added_tokens"]
        if ids.get(each["content"]) != each["id"]
    ]
