"""A table, apart from any markup."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


BOLD_AND_UNDERLINED = "Bold is best and underlined second."


@dataclass(frozen=True)
class Entry:
    text: str
    bold: bool = False
    underlined: bool = False
    marks: str = ""


@dataclass(frozen=True)
class Table:
    caption: str
    header: list[str]
    rows: list[list[Entry]]
    numbers: pd.DataFrame  # what the rows show, tidy and in full precision
    groups: list[tuple[str, int]] = field(default_factory=list)  # titles, and the columns they span
    text_columns: tuple[int, ...] = (0,)  # aligned left

    def flat_header(self) -> list[str]:
        """For formats that have one header row."""
        titles = [title for title, width in self.groups for _ in range(width)]
        titles = titles or [""] * len(self.header)
        return [f"{title} {name}".strip() for title, name in zip(titles, self.header, strict=True)]


def number(value: float, digits: int = 3) -> str:
    return "–" if math.isnan(value) else f"{round(value, digits) + 0.0:.{digits}f}"
