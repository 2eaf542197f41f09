"""JSON by the standard library's Python code. Its C code would hold the GIL for a whole file."""

import io
import json
from json import scanner
from typing import Any


def parsed(text: str) -> Any:
    decoder = json.JSONDecoder()
    decoder.scan_once = scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
    return decoder.decode(text)


def written(value: Any, **layout: Any) -> str:
    text = io.StringIO()
    json.dump(value, text, **layout)  # unlike `dumps`, it goes piece by piece
    return text.getvalue()
