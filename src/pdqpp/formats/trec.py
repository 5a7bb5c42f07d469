"""TREC's <DOC> and <top> markup."""

import html
import re
from collections.abc import Iterator
from pathlib import Path

from pdqpp import limits
from pdqpp.errors import InputError, at_line, unknown
from pdqpp.formats.lines import read_lines

_BOUNDARY = re.compile(r"<(/?)(doc|top)(?:\s[^<>]*)?>", re.IGNORECASE)
_DOCNO = re.compile(r"<docno>([^<]*)</docno>", re.IGNORECASE)
_NUMBER = re.compile(r"<num>\s*(?:Number:)?([^<]*)", re.IGNORECASE)
_TOPIC_FIELDS = {
    "title": re.compile(r"<title>\s*(?:Topic:)?([^<]*)", re.IGNORECASE),
    "description": re.compile(r"<desc>\s*(?:Description:)?([^<]*)", re.IGNORECASE),
    "narrative": re.compile(r"<narr>\s*(?:Narrative:)?([^<]*)", re.IGNORECASE),
}
_NOT_CONTENT = re.compile(r"<(docid|docoldno|dochdr)>[^<]*</\1>|</?[a-z!][^<>]*>", re.IGNORECASE)


def read_marked_up(
    path: Path, encoding: str, field: str | None = None
) -> Iterator[tuple[str, str, str, str]]:
    """Yield id, text, title and place: a document's text without tags, or a topic's `field`."""
    asked = (field or "title").lower()
    if asked not in _TOPIC_FIELDS:
        raise unknown("query_field", field, _TOPIC_FIELDS, str(path))
    for line, tag, body in _elements(path, encoding):
        place = f"{path}, line {line}"
        if tag == "doc" and not field:
            name, text = _DOCNO.search(body), _NOT_CONTENT.sub(" ", _DOCNO.sub(" ", body))
        else:
            name, wording = _NUMBER.search(body), _TOPIC_FIELDS[asked].search(body)
            if wording is None:
                raise InputError(f"{place}: this topic has no <{asked}>")
            text = wording[1]
        if name is None:
            raise InputError(f"{place}: no {'<DOCNO>' if tag == 'doc' else '<num>'} follows")
        yield name[1].strip(), " ".join(html.unescape(text).split()), "", place


def _elements(path: Path, encoding: str) -> Iterator[tuple[int, str, str]]:
    opened, size = 0, 0
    parts: list[str] = []
    for number, line in read_lines(path, encoding=encoding):
        start = 0
        for tag in _BOUNDARY.finditer(line):
            if bool(tag[1]) != bool(opened):
                cause = f"the element on line {opened} is still open" if opened else "none is open"
                raise at_line(path, number, f"found {tag[0]}, but {cause}")
            if opened:
                yield opened, tag[2].lower(), "".join([*parts, line[start : tag.start()]])
            opened, start, parts, size = (0 if opened else number), tag.end(), [], 0
        if opened:
            parts.append(line[start:])
            size += len(line)
            if size > limits.LINE_LENGTH:
                raise at_line(path, opened, f"over {limits.LINE_LENGTH:,} characters")
    if opened:
        raise at_line(path, opened, "the file ends before this element is closed")
