"""Parses XML as loosely as OpenCV does, but within limits, and with no entities."""

import re
from typing import Any
from xml.etree.ElementTree import Element, ParseError, XMLPullParser
from xml.parsers.expat import errors as expat_errors

from engine.core.errors import StepglassError
from engine.core.messages import msg

MAX_TAGS = 2_000_000  # the largest stock cascade has 122,000
MAX_DEPTH = 100  # a cascade has 11 levels at most
MAX_ENTRY_BYTES = 2**18  # from one tag to the next

_BYTES_A_PIECE = 2**14  # other threads run between pieces
_COMMENT = re.compile(rb"<!--.*?(?:-->|\Z)", re.DOTALL)
_ENDS_EARLY = {
    expat_errors.codes[expat_errors.XML_ERROR_NO_ELEMENTS],
    expat_errors.codes[expat_errors.XML_ERROR_UNCLOSED_TOKEN],
}


def parse_xml(data: bytes) -> Element:
    """The message of a `StepglassError` is a clause about the file."""
    if data.count(b"<") > MAX_TAGS:
        raise _too_intricate()
    # OpenCV allows comments that XML forbids: before the declaration, and with "--" inside.
    text = _COMMENT.sub(lambda comment: b"\n" * comment[0].count(b"\n"), data)
    text = re.sub(rb"\A(\s++)(<\?xml.*?\?>)", rb"\2\1", text)
    markup = text.replace(b"\0", b"")  # so that it is found in UTF-16 too
    if b"<opencv_storage" not in markup and b"<!DOCTYPE" in markup:
        raise _not_opencv()
    if b"<!DOCTYPE" in markup:  # only there can an entity be declared
        raise StepglassError(msg("its XML has a DOCTYPE, which OpenCV never writes"))
    try:
        return _root_of(text)
    except ParseError as error:
        if b"<opencv_storage" not in markup:
            raise _not_opencv() from error
        line = error.position[0]
        if error.code in _ENDS_EARLY:
            raise StepglassError(msg("it is cut short at line {line:,}", line=line)) from error
        raise StepglassError(msg("its XML is damaged at line {line:,}", line=line)) from error
    except StepglassError:
        raise
    except (LookupError, ValueError) as error:
        raise StepglassError(msg("its XML declares a text encoding that is not known")) from error


def _root_of(text: bytes) -> Element:
    parser: Any = XMLPullParser(("start", "end"))
    depth = last_tag = 0
    for start in range(0, len(text) + _BYTES_A_PIECE, _BYTES_A_PIECE):
        if start < len(text):
            parser.feed(text[start : start + _BYTES_A_PIECE])
        else:
            parser.close()
        for event, element in parser.read_events():
            depth += 1 if event == "start" else -1
            last_tag, root = start, element  # the root is the last to end
            if depth > MAX_DEPTH:
                raise _too_intricate()
        if start - last_tag > MAX_ENTRY_BYTES:  # expat reads an unfinished tag anew for each piece
            raise _too_intricate()
    return root  # type: ignore[no-any-return]


def _not_opencv() -> StepglassError:
    return StepglassError(msg("it is not an OpenCV XML file"))


def _too_intricate() -> StepglassError:
    return StepglassError(
        msg(
            "its XML passes the limit of {tags:,} tags, {depth} levels, or {size} KB in one entry",
            tags=MAX_TAGS,
            depth=MAX_DEPTH,
            size=MAX_ENTRY_BYTES // 2**10,
        )
    )
