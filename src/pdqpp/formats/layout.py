"""Where the columns of a file are, whatever its separator, header or title."""

import csv
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from pdqpp.errors import InputError, at_line

# The earliest word wins. PyTerrier has both docno and docid, which is only a row number.
_HEADINGS = {
    "query": "queryid qid query topic topicid",
    "document": "docno docid doc document documentid corpusid pid passageid did",
    "rank": "rank position",
    "score": "score sim similarity distance",
    "grade": "score grade rel relevance label judgment judgement",
    "prediction": "prediction pred score value qpp",
    "setting": "setting settings params parameters",
}
_PREAMBLE = 6  # lines looked at to find the separator and the first row


@dataclass(frozen=True)
class Layout:
    mark: str  # the separator; empty for any white space
    positions: dict[str, int]
    width: int
    start: int  # the number of the first line of data
    headings: tuple[str, ...] = ()  # none without a header


def find_layout(
    path: Path, numbered: Iterable[tuple[int, str]], layouts: Sequence[str]
) -> Layout | None:
    """From a file's opening lines: by its header, or else one of `layouts`. None without a row.

    A layout reads like "query _ document grade". The shortest names the columns that must exist.
    """
    by_width = {len(names): names for names in map(str.split, layouts)}
    lines = ((number, line) for number, line in numbered if line.strip() and not _is_remark(line))
    head = list(islice(lines, _PREAMBLE))
    mark = _separator([line for _, line in head])
    rows = ((n, fields) for n, line in chain(head, lines) if any(fields := _split(line, mark)))
    first = list(islice(rows, _PREAMBLE))
    required = by_width[min(by_width)]
    optional = [name for name in by_width[max(by_width)] if name not in ("_", *required)]

    def named(fields: list[str]) -> dict[str, int] | None:
        """The positions, if this row is a header."""
        positions = _match_headings(fields, required + optional)
        if set(required) <= set(positions):
            return positions
        # Such as "qid NQC": other columns may be called anything if they are in the usual order.
        if positions.get("query") != 0 or _has_number(fields) or len(fields) not in by_width:
            return None
        if not positions.items() <= in_order(fields).items():
            absent = next(name for name in required if name not in positions)
            raise InputError(
                f"{path}: no heading of {fields} names the {absent}. Call it {absent!r}"
            )
        return in_order(fields)

    def in_order(fields: list[str]) -> dict[str, int]:
        return {name: at for at, name in enumerate(by_width[len(fields)]) if name != "_"}

    for index, (line, fields) in enumerate(first):
        following = first[index + 1][1] if index + 1 < len(first) else None
        if positions := named(fields):
            _require_one_prediction(path, fields, positions, following or [])
            return Layout(mark, positions, len(fields), line + 1, tuple(map(heading, fields)))
        if fields[0].startswith("#") or (index == 0 and following and named(following)):
            continue
        if index == 0 and following and _is_title(fields, following):
            continue
        if len(fields) not in by_width:
            expected = " or ".join(f"'{layout}'" for layout in (layouts[0], layouts[-1]))
            raise at_line(path, line, f"{len(fields)} columns; expected {expected}")
        return Layout(mark, in_order(fields), len(fields), line)
    if first:
        raise InputError(f"{path} has no rows in its first {_PREAMBLE} lines")
    return None


def heading(field: str) -> str:
    return re.sub(r"[^a-z]", "", field.lower())


def split_quoted(line: str, mark: str) -> list[str]:
    return next(csv.reader([line], delimiter=mark, skipinitialspace=True))


def as_number(field: str) -> float | None:
    try:
        return float(field)
    except ValueError:
        return None


def _separator(lines: list[str]) -> str:
    # The last lines are the likeliest to be data. A setting such as k=5,h=10 holds commas too.
    sample = next((line for line in reversed(lines) if line.strip(" \t,;|")), "")
    mark = next((mark for mark in "\t;|," if mark in sample), "")
    if mark == "\t":
        return mark if '"' in sample else ""  # tabs and spaces are often mixed between numbers
    return "" if mark and _spaced(sample, mark) else mark


def _split(line: str, mark: str) -> list[str]:
    if mark:
        return [field.strip() for field in split_quoted(line, mark)]
    if "\t" in line and not _has_number(line.split()):  # a heading may hold a space
        return [field.strip() for field in line.split("\t") if field.strip()]
    return line.split()


def _spaced(line: str, mark: str) -> bool:
    """Whether spaces separate the columns, and `mark` is just part of one."""
    words = line.split()
    return len(words) > 1 and mark not in words[0] and not words[1].startswith(mark)


def _match_headings(fields: list[str], names: list[str]) -> dict[str, int]:
    headings = [heading(field) for field in fields]
    positions = {}
    for name in names:
        found = [headings.index(word) for word in _HEADINGS[name].split() if word in headings]
        if found:
            positions[name] = found[0]
    return positions


def _require_one_prediction(
    path: Path, header: list[str], positions: dict[str, int], row: list[str]
) -> None:
    """Beside other numbers, a `value` or a `score` may as well be the truth."""
    if "prediction" not in positions or heading(header[positions["prediction"]]).startswith("pred"):
        return
    for at, (name, field) in enumerate(zip(header, row, strict=False)):
        if name and at not in positions.values() and as_number(field) is not None:
            both = f"{name!r} and {header[positions['prediction']]!r}"
            raise InputError(f"{path}: {both} both hold numbers. Call the right one 'prediction'")


def _is_remark(line: str) -> bool:
    """A comment that cannot be a header."""
    names = map(heading, re.split(r"[\s,;|]+", line))
    return line.startswith("#") and set(names).isdisjoint(_HEADINGS["query"].split())


def _is_title(fields: list[str], following: list[str]) -> bool:
    """An opening line of words that cannot be a damaged row."""
    words = [field for field in fields if field]
    like_an_id = words[0] == following[0] or any(character.isdigit() for character in words[0])
    return len(words) != len(following) and not like_an_id and "Q0" not in words


def _has_number(fields: list[str]) -> bool:
    return any(as_number(field) is not None for field in fields)
