"""The CSV files that we write: safe to open in a spreadsheet, and read back without retyping."""

import csv
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TextIO

import numpy as np

from pdqpp.storage import atomic

if TYPE_CHECKING:
    import pandas as pd

Rows = Iterable[Mapping[str, Any]]
_FORMULA = re.compile(r"'*\s*([=+@]|-.*[(|!+*/])", re.DOTALL)
_TEXT_COLUMNS = (
    "collection retriever predictor other query_id text setting metric measure cause "
    "cheap dear tuned_on"
)


class Tidy(NamedTuple):
    columns: str  # their names, separated by spaces
    rows: Rows

    def save(self, path: Path) -> None:
        write_csv(path, self.columns.split(), self.rows)


def dump_csv(file: TextIO, columns: Sequence[str], rows: Rows) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(_cell, columns))
    writer.writerows([_cell(row.get(column)) for column in columns] for row in rows)


def write_csv(path: Path, columns: Sequence[str], rows: Rows) -> None:
    with atomic(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        dump_csv(file, columns, rows)


def write_frame(path: Path, frame: "pd.DataFrame") -> None:
    write_csv(path, list(frame.columns), frame.to_dict("records"))


def read_frame(path: Path) -> "pd.DataFrame":
    import pandas as pd

    text = dict.fromkeys(_TEXT_COLUMNS.split(), _unguarded)
    with path.open(encoding="utf-8", newline="") as file:
        others = {column: [""] for column in next(csv.reader(file)) if column not in text}
    return pd.read_csv(path, converters=text, keep_default_na=False, na_values=others)


def _cell(value: Any) -> Any:
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, float):
        return "" if math.isnan(value) else repr(float(value))
    # A leading apostrophe makes a spreadsheet show the text instead of running it.
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def _unguarded(text: str) -> str:
    return text.removeprefix("'") if _FORMULA.match(text) else text
