"""One predictor's output for every query and setting."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from pdqpp import limits
from pdqpp.errors import InputError, at_line
from pdqpp.storage import write_arrays

_UNDEFINED = {"", "na", "n/a", "null", "none"}


@dataclass(frozen=True)
class Predictions:
    settings: list[str]  # like "k=5,h=50,l=10"; "" for a predictor without parameters
    query_ids: list[str]
    values: np.ndarray  # settings × queries; NaN where undefined

    def for_queries(self, query_ids: Sequence[str]) -> np.ndarray:
        """The values joined on id. A query that was not predicted is undefined."""
        column = {query_id: at for at, query_id in enumerate(self.query_ids)}
        padded = np.column_stack([self.values, np.full(len(self.settings), np.nan)])
        return padded[:, [column.get(query_id, -1) for query_id in query_ids]]

    def select(self, settings: Sequence[str]) -> Self:
        row = {setting: at for at, setting in enumerate(self.settings)}
        return type(self)(list(settings), self.query_ids, self.values[[row[s] for s in settings]])

    def save(self, path: Path) -> None:
        write_arrays(path, settings=self.settings, query_ids=self.query_ids, values=self.values)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as saved:
            return cls(saved["settings"].tolist(), saved["query_ids"].tolist(), saved["values"])

    @classmethod
    def from_cells(cls, cells: dict[str, dict[str, float]]) -> Self:
        """From setting → query id → prediction."""
        query_ids = list(dict.fromkeys(query_id for row in cells.values() for query_id in row))
        values = np.array([[row.get(q, np.nan) for q in query_ids] for row in cells.values()])
        return cls(list(cells), query_ids, np.where(np.isfinite(values), values, np.nan))


def read_predictions(path: Path) -> Predictions:
    """Read a user's file: a query id, optionally a setting, and a prediction."""
    from pdqpp.formats.columns import read_blocks  # late, since it loads Arrow

    cells: dict[str, dict[str, float]] = {}
    for block in read_blocks(path, ("query prediction", "query setting prediction")):
        lines, texts = block.lines.tolist(), map(block.texts, ("query", "prediction"))
        settings = block.texts("setting") if "setting" in block.columns else [""] * len(lines)
        for line, setting, query_id, text in zip(lines, settings, *texts, strict=True):
            row = cells.setdefault(setting, {})
            if len(cells) > limits.GRID_SIZE:
                raise at_line(path, line, f"more than {limits.GRID_SIZE:,} settings")
            if query_id in row:
                raise at_line(path, line, f"query {query_id!r} is predicted twice")
            try:
                row[query_id] = math.nan if text.lower() in _UNDEFINED else float(text)
            except ValueError:
                raise at_line(path, line, f"the prediction {text!r} is not a number") from None
    if len(cells) > 1 and sum(map(len, cells.values())) < 3 * len(cells):
        raise InputError(
            f"{path}: settings have too few queries each. The columns are query, setting, "
            "prediction, unless a header names them"
        )
    return Predictions.from_cells(cells)
