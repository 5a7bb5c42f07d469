"""Everything that one config asks for: its cells, its predictors and where their files go."""

import json
from collections.abc import Mapping
from itertools import product
from pathlib import Path
from typing import Any

from pdqpp.errors import InputError, within
from pdqpp.evaluation.effectiveness import parse_metric
from pdqpp.formats.release import Release, released_name
from pdqpp.plan.cache import Cache
from pdqpp.plan.cells import Cell, Collection, entry, plan_cell, plan_collection
from pdqpp.plan.config import complete_config
from pdqpp.plan.decisions import plan_decisions
from pdqpp.plan.predictors import Selected, select_predictors

TRAINED = {"bi_encoder", "cross_encoder"}


class Study:
    """Methods that take `wildcards` read its collection, retriever and predictor."""

    def __init__(self, given: Mapping[str, Any]) -> None:
        self.config = config = complete_config(given)
        self.results = f"results/{config['name']}"
        self.work, self.logs = f"{self.results}/work", f"{self.results}/logs"
        self.cache = Cache(Path(config["cache"]).expanduser())
        self.gpus = int(config["device"] == "cuda")
        self.collections = list(dict.fromkeys(config["experiment"]["collections"]))
        self.retrievers = list(dict.fromkeys(config["experiment"]["retrievers"]))
        self.predictors = select_predictors(config)
        self.decisions = plan_decisions(config, list(self.predictors))
        self.pairs = list(product(self.collections, self.retrievers))
        with within("evaluation.metric"):
            self.metric = str(parse_metric(config["evaluation"]["metric"]))
        self.release = Release.of(config) if "release" in config else None
        self.cells: dict[tuple[str, str], Cell] = {}
        # The predictors of each collection that a companion study derives from a configured one.
        self.derived: dict[str, dict[str, Selected]] = {}
        for name in self.collections:
            self._plan(name, self.predictors)
        for cell in list(self.cells.values()):
            if "reranked" in cell.needs:
                self.cache.model(config["reranker"]["model"])
            if cell.needs & TRAINED:
                self._plan(cell.collection.spec["train"], {})
                self.cache.model(config["training"]["model"])
        self._check_predictors()

    def cell(self, wildcards: Any) -> Cell:
        return self.cells[wildcards.collection, wildcards.retriever]

    def collection(self, wildcards: Any) -> Collection:
        return next(c.collection for (n, _), c in self.cells.items() if n == wildcards.collection)

    def selected(self, wildcards: Any) -> Selected:
        predictors = self.derived.get(wildcards.collection, self.predictors)
        return next(one for one in predictors.values() if one.key == wildcards.predictor)

    def names(self, cell: Cell) -> dict[str, str]:
        return {"collection": cell.collection.name, "retriever": cell.retriever}

    def file(self, cell: Cell, name: str) -> str:
        return f"{self.work}/{cell.collection.name}/{cell.retriever}/{name}"

    def run_file(self, cell: Cell) -> str:
        if "run" in cell.spec:
            return str(Path(cell.spec["run"]).expanduser())
        return f"{self.results}/runs/{cell.collection.name}/{cell.retriever}.trec"

    def prediction_files(self, cell: Cell) -> list[str]:
        predictors = self.derived.get(cell.collection.name, self.predictors)
        keys = [predictors[name].key for name in cell.predictors]
        return [self.file(cell, f"predictions/{key}.npz") for key in keys]

    def reads_corpus(self, cell: Cell) -> bool:
        encodes = cell.index is not None and "vectors" not in cell.index.inputs
        return encodes or bool(cell.needs & {"terms", "scope", "bm25", "reranked", "doc_texts"})

    def released_cells(self) -> list[Cell]:
        present = [cell for cell in self.cells.values() if Path(self.run_file(cell)).exists()]
        if not present:
            first = self.run_file(next(iter(self.cells.values())))
            raise InputError(f"the release has none of the selected runs, such as {first}")
        return present

    def vector_cell(self) -> Cell | None:
        """The cell that Figure 1 is drawn from."""
        return next((self.cells[p] for p in self.pairs if "docs" in self.cells[p].needs), None)

    def hardware(self) -> dict[str, Any]:
        device = None if self.config["device"] == "auto" else self.config["device"]
        return {"device": device, "batch_tokens": self.config.get("batch_tokens")}

    def _plan(self, name: str, predictors: Mapping[str, Selected]) -> None:
        collection = plan_collection(name, self.config, self.cache)
        for retriever in self.retrievers:
            if (name, retriever) in self.cells:
                continue
            if self.release:
                entry(self.config, "retrievers", retriever)
                spec = {"run": str(self.release.run(name, retriever))}
                cell = Cell(collection, retriever, spec, list(predictors), set())
            else:
                cell = plan_cell(collection, retriever, predictors, self.config, self.cache)
            self.cells[name, retriever] = cell

    def _check_predictors(self) -> None:
        used = {name for cell in self.cells.values() for name in cell.predictors}
        for name, one in self.predictors.items():
            if self.release:
                released_name(name)
            elif one.predictor is None:
                with within(f"predictor {name!r}"):
                    for pair in self.pairs:
                        self.cache.content(one.file(*pair))
            elif name not in used and one.needs & TRAINED:
                raise InputError(
                    f"{name} must be trained: give a collection `train: NAME`, where NAME is a "
                    "collection of other queries"
                )
        if not used:
            needs = {name: sorted(one.needs) for name, one in self.predictors.items()}
            raise InputError(f"no retriever meets the needs of any predictor: {json.dumps(needs)}")
