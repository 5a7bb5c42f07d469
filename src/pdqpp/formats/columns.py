"""Files of ids and numbers in columns, whatever their separator, header or title."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from pdqpp import limits
from pdqpp.errors import InputError
from pdqpp.formats.lines import read_lines

_HEADINGS = {
    "query": "queryid qid query topic topicid",
    "document": "docid docno doc document documentid corpusid pid passageid did",
    "rank": "rank position",
    "score": "score sim similarity distance",
    "grade": "score grade rel relevance label judgment judgement",
    "prediction": "prediction pred score value qpp",
    "setting": "setting settings params parameters",
}
_PREAMBLE = 6  # lines looked at to find the separator and the first row


@dataclass(frozen=True)
class Columns:
    """The rows of a file, and the position of each named column in them."""

    path: Path
    positions: dict[str, int]
    rows: Iterator[tuple[int, list[str]]]

    def error(self, line: int, cause: str) -> InputError:
        return InputError(f"{self.path}, line {line}: {cause}")


def read_columns(path: Path, layouts: Sequence[str]) -> Columns:
    """Open a file whose columns follow its header or else one of `layouts`.

    A layout reads like "query _ document grade". The shortest names the columns that must exist.
    """
    by_width = {len(names): names for names in map(str.split, layouts)}
    lines = read_lines(path, limits.ROW_LENGTH)
    head = list(islice(lines, _PREAMBLE))
    split = _splitter([line for _, line in head])
    rows = ((n, fields) for n, line in chain(head, lines) if (fields := split(line)))
    first = list(islice(rows, _PREAMBLE))
    required = by_width[min(by_width)]
    optional = [name for name in by_width[max(by_width)] if name not in ("_", *required)]

    def named(fields: list[str]) -> dict[str, int] | None:
        """The positions, if this row is a header."""
        positions = _match_headings(fields, required + optional)
        if set(required) <= set(positions):
            return positions
        # Such as "qid NQC": other columns may be called anything if they are in the usual order.
        is_header = positions.get("query") == 0 and not any(map(_is_number, fields))
        return in_order(fields) if is_header and len(fields) in by_width else None

    def in_order(fields: list[str]) -> dict[str, int]:
        return {name: at for at, name in enumerate(by_width[len(fields)])}

    for index, (line, fields) in enumerate(first):
        if positions := named(fields):
            data = chain(first[index + 1 :], rows)
            return Columns(path, positions, _of_width(path, data, len(fields)))
        following = first[index + 1][1] if index + 1 < len(first) else None
        if fields[0].startswith("#") or (index == 0 and following and named(following)):
            continue
        if index == 0 and following and _is_title(fields, following):
            continue
        if len(fields) not in by_width:
            expected = " or ".join(f"'{layout}'" for layout in (layouts[0], layouts[-1]))
            raise InputError(f"{path}, line {line}: {len(fields)} columns; expected {expected}")
        data = chain(first[index:], rows)
        return Columns(path, in_order(fields), _of_width(path, data, len(fields)))
    raise InputError(f"{path} has no rows")


def heading(field: str) -> str:
    return re.sub(r"[^a-z]", "", field.lower())


def _splitter(lines: list[str]) -> Callable[[str], list[str]]:
    # The last lines are the likeliest to be data. A setting such as k=5,h=10 holds commas too.
    sample = [line for line in lines if line.strip(" \t\n,;|")][-1:] or [""]
    marks = [mark for mark in "\t;|," if mark in sample[0]] or [" "]
    if marks[0] == "\t" and '"' not in sample[0]:
        return _split_tabs
    if marks[0] == " " or (marks[0] != "\t" and _spaced(sample[0], marks[0])):
        return str.split

    def split(line: str) -> list[str]:
        fields = next(csv.reader([line], delimiter=marks[0], skipinitialspace=True))
        return [field.strip() for field in fields] if "".join(fields).strip() else []

    return split


def _spaced(line: str, mark: str) -> bool:
    """Whether spaces separate the columns, and `mark` is just part of one."""
    words = line.split()
    return len(words) > 1 and mark not in words[0] and not words[1].startswith(mark)


def _split_tabs(line: str) -> list[str]:
    fields = line.split()
    # Tabs and spaces are often mixed between numbers, but a heading may hold a space.
    if " " in line and not any(map(_is_number, fields)):
        return [field.strip() for field in line.split("\t") if field.strip()]
    return fields


def _match_headings(fields: list[str], names: list[str]) -> dict[str, int]:
    headings = [heading(field) for field in fields]
    positions = {}
    for name in names:
        found = [headings.index(word) for word in _HEADINGS[name].split() if word in headings]
        if found:
            positions[name] = found[0]
    return positions


def _is_title(fields: list[str], following: list[str]) -> bool:
    """An opening line of words that cannot be a damaged row."""
    words = [field for field in fields if field]
    like_an_id = words[0] == following[0] or any(character.isdigit() for character in words[0])
    return len(words) != len(following) and not like_an_id and "Q0" not in words


def _is_number(field: str) -> bool:
    try:
        float(field)
    except ValueError:
        return False
    return True


def _of_width(
    path: Path, rows: Iterator[tuple[int, list[str]]], width: int
) -> Iterator[tuple[int, list[str]]]:
    for row in rows:
        if len(row[1]) != width:
            raise InputError(
                f"{path}, line {row[0]}: {len(row[1])} columns, where earlier lines have {width}"
            )
        yield row
