"""What a companion study adds to the report."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from pdqpp.reporting.figures.drawing import Drawing
from pdqpp.reporting.table import Table


@dataclass(frozen=True)
class Section:
    title: str
    notes: list[str]  # paragraphs
    tables: dict[str, Table]
    figures: dict[str, Drawing]


def pairs_of(plan: dict[str, Any]) -> list[tuple[str, str]]:
    return [(cell["collection"], cell["retriever"]) for cell in plan["cells"]]


def keyed(rows: pd.DataFrame, keys: Sequence[str]) -> dict[tuple[Any, ...], dict[str, Any]]:
    return {tuple(row[key] for key in keys): row for row in rows.to_dict("records")}
