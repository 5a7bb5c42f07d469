"""A finished study, as tables, figures and the report read it."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from pdqpp.formats.tidy import read_frame
from pdqpp.reporting.outline import Outline

if TYPE_CHECKING:
    import pandas as pd

MEASURE_LABELS = {"kendall": "τ", "pearson": "ρ", "1-smare": "1−sMARE", "tau-ap": "τ-AP"}
MEASURE_NAMES = MEASURE_LABELS | {"kendall": "Kendall's τ", "pearson": "Pearson's ρ"}


class Results:
    def __init__(self, outline: Outline, files: Mapping[str, Path]) -> None:
        self.outline, self._files, self._read = outline, files, cache(read_frame)
        self.collections, self.retrievers = outline.collections, outline.retrievers
        self.measures, self.metric = outline.measures, outline.metric

    def __getitem__(self, name: str) -> pd.DataFrame:
        """One of the CSV files under `data/`."""
        return self._read(self._files[name])

    def label(self, predictor: str) -> str:
        return self.outline.labels.get(predictor, predictor)

    def ranks(self, unit: str = "queries") -> pd.DataFrame:
        """Best first."""
        ranks = self["ranks"]
        return ranks[ranks["unit"] == unit].sort_values("mean_rank", kind="stable")

    def p_values(self, unit: str = "queries") -> pd.DataFrame:
        pairs = self["p_values"][self["p_values"]["unit"] == unit]
        order = self.ranks(unit)["predictor"].tolist()
        return pairs.pivot(index="predictor", columns="other", values="p").loc[order, order]

    def leaders(self) -> list[str]:
        """Predictors by mean rank, and then those that have none."""
        return list(dict.fromkeys([*self.ranks()["predictor"], *self["outcomes"]["predictor"]]))
