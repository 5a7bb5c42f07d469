"""Vectors that users bring: a `.npy` matrix or a flat FAISS index, with a file of ids."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from pdqpp.errors import InputError, first_line
from pdqpp.formats.runs import first_repeat
from pdqpp.formats.texts import read_ids

_ROWS_AT_ONCE = 16_384


class GivenVectors:
    """Maps the file into memory, so it may be larger than memory."""

    def __init__(
        self, path: Path, ids: Path, count: int | None = None, normalize: bool = False
    ) -> None:
        """`count`, if the caller knows how many ids there are, saves reading them."""
        self.path, self.ids_path, self.normalize = path, ids, normalize
        if not path.is_file():
            raise InputError(f"the vectors file {path} does not exist")
        self._index: Any = None
        self._matrix = self._read_npy() if path.suffix.lower() == ".npy" else self._read_faiss()
        self.ids = [text.id for text in read_ids(ids)] if count is None else []
        count = count or len(self.ids)
        if count != len(self._matrix):
            raise InputError(
                f"{path} has {len(self._matrix):,} vectors, but {ids} has {count:,} ids"
            )
        if (again := first_repeat(self.ids)) is not None:
            raise InputError(f"{ids}: the id {self.ids[again]!r} occurs twice")
        self.dimension: int = self._matrix.shape[1]

    def rows_of(self, ids: Sequence[str]) -> np.ndarray:
        row = {name: at for at, name in enumerate(self.ids)}
        if missing := [name for name in ids if name not in row]:
            raise InputError(f"{self.ids_path} lacks {len(missing):,} ids, such as {missing[0]!r}")
        return np.array([row[name] for name in ids], int)

    def take(self, rows: np.ndarray) -> np.ndarray:
        vectors = np.asarray(self._matrix[rows])
        if not (finite := np.isfinite(vectors).all(axis=1)).all():
            raise InputError(f"{self.path}: vector {rows[~finite][0] + 1} holds NaN or infinity")
        if self.normalize:
            lengths = np.linalg.norm(vectors.astype(np.float64), axis=1, keepdims=True)
            return vectors / np.where(lengths > 0, lengths, 1)
        return vectors

    def mean(self) -> np.ndarray:
        rows = np.arange(len(self._matrix))
        blocks = np.split(rows, rows[_ROWS_AT_ONCE::_ROWS_AT_ONCE])
        return np.sum([self.take(b).sum(axis=0, dtype=np.float64) for b in blocks], 0) / len(rows)

    def _read_npy(self) -> np.ndarray:
        try:
            matrix = np.lib.format.open_memmap(self.path, "r")
        except ValueError as error:
            raise InputError(f"{self.path} is not a .npy matrix: {first_line(error)}") from None
        if matrix.ndim != 2 or matrix.dtype.kind not in "fiu" or not matrix.size:
            raise InputError(f"{self.path} must hold one row of numbers per id, not {matrix.shape}")
        return matrix

    def _read_faiss(self) -> np.ndarray:
        import faiss

        try:
            self._index = index = faiss.read_index(str(self.path), faiss.IO_FLAG_MMAP_IFC)
        except RuntimeError:
            raise InputError(f"{self.path} is neither a .npy file nor a FAISS index") from None
        if (
            not isinstance(index, faiss.IndexFlat)
            or index.metric_type != faiss.METRIC_INNER_PRODUCT
        ):
            raise InputError(f"{self.path} is an {type(index).__name__}; IndexFlatIP is needed")
        # Asking for a writable pointer would copy the file into memory.
        codes = faiss.rev_swig_ptr(index.codes.data(), index.codes.size())
        return codes.view(np.float32).reshape(index.ntotal, index.d)


def locate_vectors(path: Path, ids: Path | None) -> tuple[Path, Path]:
    """The vectors and their ids. A folder as Pyserini publishes it holds both."""
    if path.is_dir():
        return path / "index", ids or path / "docid"
    if ids is None:
        raise InputError(f"the vectors in {path} need a file of their ids, one a line")
    return path, ids
