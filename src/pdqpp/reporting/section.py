"""What a companion study adds to the report."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from pdqpp.reporting.table import Table

if TYPE_CHECKING:
    import pandas as pd

Setup = TypeVar("Setup")


@dataclass(frozen=True)
class Findings(Generic[Setup]):
    setup: Setup
    data: Mapping[str, pd.DataFrame]  # by the stem of their file


def describe_section(
    name: str, title: str, notes: list[str], tables: Mapping[str, Table]
) -> dict[str, Any]:
    """As the report's template reads it."""
    shown = {
        key: {field: value for field, value in vars(table).items() if field != "numbers"}
        | {"rows": [list(map(asdict, row)) for row in table.rows]}
        for key, table in tables.items()
    }
    return {"name": name, "title": title, "notes": notes, "tables": shown}


def keyed(rows: pd.DataFrame, keys: Sequence[str]) -> dict[tuple[Any, ...], dict[str, Any]]:
    return {tuple(row[key] for key in keys): row for row in rows.to_dict("records")}
