"""Vectors on disk: a float32 `.npy` file, and a JSON sidecar that describes it."""

import errno
import os
import shutil
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np

from pdqpp.errors import InputError
from pdqpp.storage import read_json, write_json

FORMAT_VERSION = 1
BLOCK_ROWS = 4096  # what a killed job can lose


@dataclass(frozen=True)
class Sidecar:
    format_version: int
    origin: dict[str, Any]  # what made the vectors: the model, its settings, the texts
    rows: int
    dimension: int
    checksum: int  # CRC-32 of the rows
    total: list[float]  # their float64 sum, for the centroid
    longest: float  # the largest norm, which bounds rounding errors in search


def write_shard(
    path: Path,
    shape: tuple[int, int],
    origin: dict[str, Any],
    vectors_between: Callable[[int, int], np.ndarray],
) -> None:
    """Fill a shard block by block, going on after the last block that an earlier try finished."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists() or read_sidecar(path).origin != origin:
        _fill(path, shape, origin, vectors_between)


def write_header(file: IO[bytes], shape: tuple[int, int]) -> None:
    """Start a `.npy` file whose float32 rows will follow block by block."""
    header = {"descr": "<f4", "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(file, header)


def _fill(
    path: Path,
    shape: tuple[int, int],
    origin: dict[str, Any],
    vectors_between: Callable[[int, int], np.ndarray],
) -> None:
    draft, marker = path.with_suffix(".partial"), path.with_suffix(".progress")
    plan = {"origin": origin, "shape": list(shape)}
    state = read_json(marker) if marker.exists() and draft.exists() else {}
    if state.get("plan") != plan or draft.stat().st_size < state["bytes"]:
        state = {"rows": 0, "bytes": 0}
    with draft.open("ab") as file:
        file.truncate(state["bytes"])
        if not state["bytes"]:
            write_header(file, shape)
        for start in range(state["rows"], shape[0], BLOCK_ROWS):
            stop = min(start + BLOCK_ROWS, shape[0])
            file.write(np.ascontiguousarray(vectors_between(start, stop), "<f4").data)
            file.flush()
            os.fsync(file.fileno())
            write_json(marker, {"plan": plan, "rows": stop, "bytes": draft.stat().st_size})

    vectors = np.load(draft, mmap_mode="r")
    longest = float(np.sqrt(np.einsum("ij,ij->i", vectors, vectors).max(initial=0)))
    total = vectors.sum(axis=0, dtype=np.float64).tolist()
    sidecar = Sidecar(FORMAT_VERSION, origin, *shape, zlib.crc32(vectors), total, longest)
    write_json(path.with_suffix(".json"), asdict(sidecar))
    draft.replace(path)
    marker.unlink(missing_ok=True)


def read_sidecar(path: Path) -> Sidecar:
    try:
        fields = read_json(path.with_suffix(".json"))
        version = fields["format_version"]
        if version == FORMAT_VERSION:
            return Sidecar(**fields)
    except (OSError, ValueError, KeyError, TypeError):
        raise damaged(path, "its sidecar is missing or unreadable") from None
    raise InputError(f"{path} has format version {version}; upgrade pdqpp to read it")


def open_shard(path: Path, verify: bool = False) -> np.ndarray:
    """Map a shard into memory. `verify` reads all of it to compare checksums."""
    sidecar = read_sidecar(path)
    try:
        vectors = np.load(path, mmap_mode="r")
    except (OSError, ValueError, EOFError):
        raise damaged(path, "it is truncated or unreadable") from None
    if vectors.shape != (sidecar.rows, sidecar.dimension) or vectors.dtype != np.float32:
        raise damaged(path, "its shape is not the one in its sidecar")
    if verify and zlib.crc32(vectors) != sidecar.checksum:
        raise damaged(path, "its contents are not the ones that were written")
    return np.asarray(vectors)


def damaged(path: Path, cause: str) -> InputError:
    return InputError(f"the shard {path} cannot be used: {cause}. Delete it and run again")


def require_space(folder: Path, rows: int, dimension: int) -> None:
    """Stop unless the disk holds that many vectors, less those already in `folder`."""
    folder.mkdir(parents=True, exist_ok=True)
    size = 4 * rows * dimension
    for file in folder.iterdir():
        with suppress(FileNotFoundError):  # other jobs rename their drafts meanwhile
            size -= file.stat().st_size
    free = shutil.disk_usage(folder).free
    if size > free:
        cause = f"the vectors need {size / 1e9:.1f} GB, and only {free / 1e9:.1f} GB is free"
        raise OSError(errno.ENOSPC, cause, str(folder))
