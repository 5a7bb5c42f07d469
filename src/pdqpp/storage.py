"""Writing files so that a killed job never leaves half of one."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a temporary path with the same suffix, which becomes `path` on success."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def files_under(path: Path) -> list[Path]:
    """`path` itself, or the visible files below it."""
    if not path.is_dir():
        return [path]
    entries = sorted(entry for entry in path.iterdir() if not entry.name.startswith("."))
    return [file for entry in entries for file in files_under(entry)]


def write_text(path: Path, text: str) -> None:
    with atomic(path) as draft:
        draft.write_text(text, encoding="utf-8")


def write_json(path: Path, value: Any) -> None:
    write_text(path, json.dumps(value, indent=1) + "\n")


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def write_array(path: Path, array: np.ndarray) -> None:
    with atomic(path) as draft:
        np.save(draft, array, allow_pickle=False)


def write_arrays(path: Path, **arrays: Any) -> None:
    with atomic(path) as draft:
        np.savez(draft, allow_pickle=False, **arrays)
