"""Files of ids and numbers in columns, read in blocks of rows.

Arrow does the cutting. `pa.array` and `to_numpy` are avoided: they import pandas, which takes
longer than reading most runs.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pdqpp import limits
from pdqpp.errors import InputError, at_line
from pdqpp.formats.layout import Layout, as_number, find_layout, split_quoted
from pdqpp.formats.lines import read_passages, too_long


@dataclass(frozen=True)
class Block:
    lines: np.ndarray  # the number of each row's line
    columns: dict[str, pa.Array]
    headings: dict[str, str]  # what a header calls each column; empty without one

    def texts(self, name: str) -> list[str]:
        return self.columns[name].to_pylist()

    def numbers(self, name: str) -> np.ndarray:
        """NaN where a field is not a number."""
        try:
            return np.from_dlpack(self.columns[name].cast(pa.float64()))
        except pa.ArrowInvalid:
            return np.array(
                [math.nan if n is None else n for n in map(as_number, self.texts(name))]
            )

    def groups(self, name: str) -> Iterator[tuple[str, np.ndarray]]:
        """Each distinct text, in order of appearance, with its rows."""
        encoded = self.columns[name].dictionary_encode()
        codes = np.from_dlpack(encoded.indices)
        rows = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
        return zip(encoded.dictionary.to_pylist(), rows, strict=True)


def read_blocks(path: Path, layouts: Sequence[str]) -> Iterator[Block]:
    """The rows of a file whose columns follow its header or else one of `layouts`."""
    layout, is_empty = None, True
    for first, passage in read_passages(path, limits.ROW_LENGTH):
        lines = pc.split_pattern(_as_array(passage), "\n").values
        if (long := np.flatnonzero(np.from_dlpack(pc.utf8_length(lines)) > limits.ROW_LENGTH)).size:
            raise too_long(path, first + long[0], limits.ROW_LENGTH)
        layout = layout or find_layout(path, enumerate(passage.split("\n"), first), layouts)
        if layout:
            skipped = max(0, layout.start - first)
            block = _cut(path, lines[skipped:], first + skipped, layout, passage)
            if len(block.lines):
                is_empty = False
                yield block
    if is_empty:
        raise InputError(f"{path} has no rows")


def _cut(path: Path, lines: pa.Array, first: int, layout: Layout, passage: str) -> Block:
    if not layout.mark and "\t\n" in passage:  # pandas saves a missing last value as nothing
        lines = pc.replace_substring_regex(lines, rf"^((?:\S+\t){{{layout.width - 1}}})$", r"\1NA")
    content = pc.utf8_trim_whitespace(lines)
    if layout.mark:
        content = pc.utf8_trim(content, f' \t"{layout.mark}')
    else:
        if "#" in passage:  # trec_eval skips such lines anywhere
            content = pc.replace_substring_regex(content, "^#.*", "")
        lines = content
    filled = pc.indices_nonzero(pc.binary_length(content))
    lines, numbers = lines.take(filled), first + np.from_dlpack(filled).astype(int)
    if not layout.mark:
        split = pc.ascii_split_whitespace if passage.isascii() else pc.utf8_split_whitespace
        fields = split(lines)
    elif '"' in passage:
        rows = [split_quoted(line, layout.mark) for line in lines.to_pylist()]
        fields = pa.array(rows, pa.list_(pa.large_string()))
    else:
        fields = pc.split_pattern(lines, layout.mark)
    widths = np.from_dlpack(pc.list_value_length(fields))
    if (odd := np.flatnonzero(widths != layout.width)).size:
        cause = f"{widths[odd[0]]} columns, where earlier lines have {layout.width}"
        raise at_line(path, numbers[odd[0]], cause)
    columns = {name: fields.values[at :: layout.width] for name, at in layout.positions.items()}
    if layout.mark:
        columns = {name: pc.utf8_trim_whitespace(own) for name, own in columns.items()}
    elif '"' in passage:
        columns = {name: _unquoted(own) for name, own in columns.items()}
    headings = {
        name: layout.headings[at] for name, at in layout.positions.items() if layout.headings
    }
    return Block(numbers, columns, headings)


def _unquoted(column: pa.Array) -> pa.Array:
    """R quotes a whole column. A quote in only some ids is part of them."""
    is_quoted = pc.all(pc.match_substring_regex(column, '^".*"$')).as_py()
    return pc.utf8_slice_codeunits(column, 1, -1) if is_quoted else column


def _as_array(text: str) -> pa.Array:
    data = text.encode()
    buffers = [None, pa.py_buffer(np.array([0, len(data)], np.int64)), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.large_string(), 1, buffers)
