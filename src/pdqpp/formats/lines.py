"""Text files as numbered lines."""

import gzip
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

from pdqpp import limits
from pdqpp.errors import InputError, at_line

_PASSAGE = 2_000_000  # characters


def read_lines(
    path: Path, limit: int = limits.LINE_LENGTH, encoding: str = "utf-8-sig"
) -> Iterator[tuple[int, str]]:
    """Yield the number and text of each line that is not blank. `.gz` files are unpacked."""
    with _opened(path, encoding) as file:
        for number, line in enumerate(iter(partial(file.readline, limit + 1), ""), 1):
            if len(line) > limit:
                raise too_long(path, number, limit)
            if not line.isspace():
                yield number, line


def read_passages(path: Path, limit: int) -> Iterator[tuple[int, str]]:
    """Many lines at a time, after the number of the first. Only a line past `limit` is cut."""
    with _opened(path, "utf-8-sig") as file:
        number = 1
        while passage := file.read(_PASSAGE) + file.readline(limit + 1):
            yield number, passage
            number += passage.count("\n")


def too_long(path: Path, line: int, limit: int) -> InputError:
    return at_line(path, line, f"longer than {limit:,} characters")


def read_json_lines(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield one object per line, with lower-case keys and numbers kept as they were written."""
    decode = json.JSONDecoder(parse_int=str, parse_float=str, strict=False).decode
    for number, line in read_lines(path):
        try:
            record = decode(line)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "nested too deeply")
            raise at_line(path, number, f"not valid JSON ({cause})") from None
        if not isinstance(record, dict):
            raise at_line(path, number, "expected one JSON object on each line")
        yield number, {key.lower(): value for key, value in record.items()}


def plain_suffix(path: Path) -> str:
    """The suffix that names the format: `.jsonl` for `corpus.JSONL.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


@contextmanager
def _opened(path: Path, encoding: str) -> Iterator[IO[str]]:
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding=encoding) as file:
            yield file
    except UnicodeError:
        name = encoding.removesuffix("-sig").upper()
        raise InputError(
            f"{path} is not {name} text. Save it as {name}; if it is gzipped, end its name in .gz"
        ) from None
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(
            f"cannot read {path}: {getattr(error, 'strerror', None) or error}"
        ) from None
