"""A finished study, as tables, figures and the report read it."""

from functools import cache
from pathlib import Path

import pandas as pd

from pdqpp.formats.tidy import read_frame
from pdqpp.storage import read_json

MEASURE_LABELS = {"kendall": "τ", "pearson": "ρ", "1-smare": "1−sMARE", "tau-ap": "τ-AP"}
MEASURE_NAMES = MEASURE_LABELS | {"kendall": "Kendall's τ", "pearson": "Pearson's ρ"}


class Results:
    def __init__(self, study: Path, data: Path) -> None:
        listed = read_json(study)
        self.outline = listed["outline"]
        self.data = data
        self.collections: list[str] = self.outline["collections"]
        self.retrievers: list[str] = self.outline["retrievers"]
        self.measures: list[str] = self.outline["measures"]
        self.metric: str = self.outline["metric"]
        self.pairs = [(cell["collection"], cell["retriever"]) for cell in listed["cells"]]
        self.gaps = [
            (collection, retriever)
            for collection in self.collections
            for retriever in self.retrievers
            if (collection, retriever) not in self.pairs
        ]
        self._read = cache(read_frame)

    def __getitem__(self, name: str) -> pd.DataFrame:
        """One of the CSV files under `data/`."""
        return self._read(self.data / f"{name}.csv")

    def label(self, predictor: str) -> str:
        return self.outline["labels"].get(predictor, predictor)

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
