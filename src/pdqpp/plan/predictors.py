"""The predictors that a config selects, with their grids."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pdqpp.errors import InputError, within
from pdqpp.evaluation.blend import SIGNAL
from pdqpp.plan.digests import code_digest, digest, slug
from pdqpp.predictors.declaration import Predictor
from pdqpp.predictors.registry import find


@dataclass(frozen=True)
class Selected:
    name: str
    entry: Mapping[str, Any]  # its entry under `predictors`
    predictor: Predictor | None  # None where the predictions come from a file
    sweeps: Mapping[str, list[Any]]

    @property
    def key(self) -> str:
        """The name as it stands in paths."""
        return (
            self.name if slug(self.name) == self.name else f"{slug(self.name)}-{digest(self.name)}"
        )

    @property
    def label(self) -> str:
        if self.predictor and self.predictor.name == self.name:
            return self.predictor.label or self.name
        return self.name

    @property
    def needs(self) -> set[str]:
        return set(self.predictor.needs) - {"rng"} if self.predictor else set()

    @property
    def code(self) -> str:
        own = [self.predictor.module] if self.predictor else []
        return code_digest("pdqpp.jobs.predicting", *own)

    def file(self, collection: str, retriever: str) -> Path:
        name = self.entry["file"].replace("{collection}", collection)
        return Path(name.replace("{retriever}", retriever)).expanduser()

    def tuning_grid(self, retriever: str) -> dict[str, list[Any]]:
        if self.predictor is None:
            return {}
        special = self.entry.get("by_retriever", {}).get(retriever, {})
        return self.predictor.grid(self.entry.get("grid", {}) | special)

    def swept(self, retriever: str) -> dict[str, list[Any]]:
        """The values along each sweep. An empty list in the config means the tuning grid's."""
        if self.predictor is None:
            return {}
        grid = self.tuning_grid(retriever)
        wanted = self.predictor.grid(
            grid | {k: v or grid.get(k, []) for k, v in self.sweeps.items()}
        )
        return {name: sorted(wanted[name]) for name in self.sweeps}

    def scored_grid(self, retriever: str) -> dict[str, list[Any]]:
        """Every setting that tuning or a sweep reads."""
        if self.predictor is None:
            return {}
        swept = self.swept(retriever)
        grid = {k: [*v, *swept.get(k, [])] for k, v in self.tuning_grid(retriever).items()}
        return self.predictor.grid(grid)


def select_predictors(config: Mapping[str, Any]) -> dict[str, Selected]:
    entries = {_canonical(n, config, "predictors"): e for n, e in config["predictors"].items()}
    sweeps = {_canonical(n, config, "sweeps"): e for n, e in config["sweeps"].items()}
    selected = {}
    for given in config["experiment"]["predictors"]:
        name = _canonical(given, config, "experiment.predictors")
        entry = {"function": name, "form": config["form"]} | entries.get(name, {})
        with within(f"predictor {name!r}"):
            predictor = None if "file" in entry else find(entry["function"]).in_form(entry["form"])
            selected[name] = Selected(name, entry, predictor, sweeps.get(name, {}))
            if SIGNAL in selected[name].sweeps:
                raise InputError(f"`{SIGNAL}` is weighed, not chosen, so it cannot be swept")
            for retriever in {"", *entry.get("by_retriever", {})}:
                if retriever and retriever not in config["retrievers"]:
                    raise InputError(f"by_retriever names {retriever!r}, which is not a retriever")
                selected[name].scored_grid(retriever)  # refuses a bad grid before any job starts
    return selected


def canonical_names(names: list[str], config: Mapping[str, Any], where: str) -> list[str]:
    return [_canonical(name, config, where) for name in names]


def _canonical(name: str, config: Mapping[str, Any], where: str) -> str:
    """A built-in predictor's own spelling; a user's name as it is."""
    if ":" in name or {"function", "file"} & config["predictors"].get(name, {}).keys():
        return name
    return find(name, where).name
