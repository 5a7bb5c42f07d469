"""Everything that one config asks for. The workflow's rules look their files up here."""

import json
from collections.abc import Iterable, Mapping
from itertools import product
from pathlib import Path
from typing import Any

from pdqpp.errors import InputError, within
from pdqpp.evaluation.effectiveness import parse_metric
from pdqpp.formats.release import Release, released_name
from pdqpp.plan.cache import Artefact, Cache
from pdqpp.plan.cells import Cell, Collection, entry, plan_cell, plan_collection
from pdqpp.plan.config import complete_config
from pdqpp.plan.decisions import plan_decisions
from pdqpp.plan.predictors import Selected, canonical_names, select_predictors
from pdqpp.reporting import catalogue

_TRAINED = {"bi_encoder", "cross_encoder"}


class Study:
    """Methods that take `wildcards` read its collection, retriever and predictor."""

    RESULT_TABLES = catalogue.RESULT_TABLES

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
                self.reranking_files(cell)  # plans the model's download
            if cell.needs & _TRAINED:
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

    # Collections and runs

    def checked_files(self, name: str) -> dict[str, str]:
        own = [cell for cell in self.cells.values() if cell.collection.name == name]
        collection = own[0].collection
        files = {"topics": collection.topics.path}
        if collection.corpus and any(map(self.reads_corpus, own)):
            files["corpus"] = collection.corpus.path
        for cell in own:
            if cell.needs & _TRAINED:
                files["training"] = self._training_cell(cell).collection.topics.path
        return files

    def reads_corpus(self, cell: Cell) -> bool:
        encodes = cell.index is not None and "vectors" not in cell.index.inputs
        return encodes or bool(cell.needs & {"terms", "scope", "bm25", "reranked", "doc_texts"})

    def hardware(self) -> dict[str, Any]:
        device = None if self.config["device"] == "auto" else self.config["device"]
        return {"device": device, "batch_tokens": self.config.get("batch_tokens")}

    def shard_file(self, search: Artefact, shard: str) -> str:
        return str(Path(search.inputs["index"]).with_name(f"shard-{shard}.npy"))

    def run_file(self, cell: Cell) -> str:
        if "run" in cell.spec:
            return str(Path(cell.spec["run"]).expanduser())
        return f"{self.results}/runs/{cell.collection.name}/{cell.retriever}.trec"

    def run_reading(self, cell: Cell) -> dict[str, bool]:
        return {
            "distances": "run" in cell.spec and cell.spec.get("distances", False),
            "drop_self_hits": cell.collection.spec.get("drop_self_hits", False),
        }

    def released_cells(self) -> list[Cell]:
        present = [cell for cell in self.cells.values() if Path(self.run_file(cell)).exists()]
        if not present:
            first = self.run_file(next(iter(self.cells.values())))
            raise InputError(f"the release has none of the selected runs, such as {first}")
        return present

    def released_files(self, wildcards: Any, predictors: Iterable[str]) -> list[str]:
        if not self.release:
            return []
        pair = wildcards.collection, wildcards.retriever
        return [str(self.release.predictions(*pair, name)) for name in predictors]

    # Prediction

    def predictor_files(self, wildcards: Any) -> dict[str, str]:
        cell, one = self.cell(wildcards), self.selected(wildcards)
        files = self._evidence(cell, one.needs)
        return files if one.predictor else files | {"file": str(one.file(**self.names(cell)))}

    def predictor_settings(self, wildcards: Any) -> dict[str, Any]:
        cell, one = self.cell(wildcards), self.selected(wildcards)
        if one.predictor is None:
            return {"content": self.cache.content(one.file(**self.names(cell)))}
        settings = {key: one.entry[key] for key in ("function", "form")}
        return settings | {"grid": one.scored_grid(cell.retriever), "seed": self.config["seed"]}

    def prediction_files(self, cell: Cell) -> list[str]:
        predictors = self.derived.get(cell.collection.name, self.predictors)
        keys = [predictors[name].key for name in cell.predictors]
        return [self.file(cell, f"predictions/{key}.npz") for key in keys]

    def training_files(self, cell: Cell) -> dict[str, str]:
        return self._evidence(cell, {"doc_texts"}) | {
            "effectiveness": self.file(cell, "effectiveness.json"),
            "model": self.cache.model(self.config["training"]["model"]).path,
        }

    def reranking_files(self, cell: Cell) -> dict[str, str]:
        model = self.cache.model(self.config["reranker"]["model"])
        return self._evidence(cell, {"bm25", "doc_texts"}) | {"model": model.path}

    # Evaluation and reporting

    def tuning(self, cell: Cell) -> dict[str, Any]:
        """What the job that tunes a cell is to do. Without a grid, all settings found compete."""
        plans: dict[str, Any] = {name: {"grid": None, "sweeps": {}} for name in cell.predictors}
        for name in cell.predictors:
            if (one := self.predictors[name]).predictor and not self.release:
                grid, sweeps = one.tuning_grid(cell.retriever), one.swept(cell.retriever)
                plans[name] = {"grid": grid, "sweeps": sweeps}
        evaluation = self.config["evaluation"] | {"seed": self.config["seed"]}
        return {"predictors": plans, "tables": self._tables(), "evaluation": evaluation}

    def described(self, cell: Cell) -> dict[str, Any]:
        return (
            self.names(cell) | self._outcomes(cell) | {"predictions": self.prediction_files(cell)}
        )

    def cell_files(self, cells: Iterable[Cell]) -> list[str]:
        return [
            file
            for cell in cells
            for file in (*self._outcomes(cell).values(), *self.prediction_files(cell))
        ]

    def outline(self) -> dict[str, Any]:
        """What tables, figures and the report need to know besides the numbers."""
        plans = [
            p for pair in self.pairs for p in self.tuning(self.cells[pair])["predictors"].values()
        ]
        return self.config["evaluation"] | {
            "name": self.config["name"],
            "collections": self.collections,
            "retrievers": self.retrievers,
            "labels": {name: one.label for name, one in self.predictors.items()},
            "tables": self._tables(),
            "metric": self.metric,
            "reproduction": self.config["report"]["reproduction"],
            "from_release": self.release is not None,
            "swept": list(dict.fromkeys(name for plan in plans for name in plan["sweeps"])),
            "decisions": self.decisions,
            "geometry": self.vector_cell() is not None,
        }

    def vector_cell(self) -> Cell | None:
        """The cell that Figure 1 is drawn from."""
        return next((self.cells[p] for p in self.pairs if "docs" in self.cells[p].needs), None)

    def geometry_files(self) -> dict[str, str]:
        cell = self.vector_cell()
        assert cell is not None
        effectiveness = {"effectiveness": self.file(cell, "effectiveness.json")}
        return self._evidence(cell, {"query", "docs"}) | effectiveness

    def table_files(self) -> list[str]:
        names = catalogue.table_names(self.outline())
        return [f"{self.results}/tables/{n}.{s}" for n in names for s in ("tex", "md", "csv")]

    def figure_files(self) -> list[str]:
        names = catalogue.figure_names(self.outline())
        return [f"{self.results}/figures/{n}.{s}" for n in names for s in ("pdf", "png", "csv")]

    def model_files(self) -> list[str]:
        return [model.path for model in self.cache.models()]

    def used_config(self) -> dict[str, Any]:
        """The config without the definitions that this study does not use, or its hardware."""
        collections = dict.fromkeys(name for name, _ in self.cells if name not in self.derived)
        unused = ("device", "batch_tokens")
        return {key: value for key, value in self.config.items() if key not in unused} | {
            "collections": {name: self.config["collections"][name] for name in collections},
            "retrievers": {name: self.config["retrievers"][name] for name in self.retrievers},
        }

    def _evidence(self, cell: Cell, needs: set[str]) -> dict[str, str]:
        files = {"pool": self.file(cell, "pool.npz"), "topics": cell.collection.topics.path}
        if "reranked" in needs:
            files["reranked"] = self.file(cell, "reranked.npz")
        if needs & {"terms", "bm25"}:
            files["terms"] = self.file(cell, "terms.npz")
        if "scope" in needs:
            files["scope"] = f"{self.work}/{cell.collection.name}/scope.json"
        if "docs" in needs:
            files["docs"] = self.file(cell, "docs.npy")
        if "doc_texts" in needs and cell.collection.corpus:
            files["corpus"] = cell.collection.corpus.path
        if cell.search and needs & {"query", "centroid", "perturbed", "variants"}:
            files["search"] = cell.search.path
        for kind in sorted(needs & _TRAINED):
            files[kind] = self.file(self._training_cell(cell), kind)
        return files

    def _outcomes(self, cell: Cell) -> dict[str, str]:
        names = ("tuned.json", "errors.npz", "effectiveness.json", "counts.json")
        return {Path(name).stem: self.file(cell, name) for name in names} | {
            "topics": cell.collection.topics.path,
            "checked": f"{self.work}/{cell.collection.name}/checked.json",
        }

    def _training_cell(self, cell: Cell) -> Cell:
        return self.cells[cell.collection.spec["train"], cell.retriever]

    def _tables(self) -> dict[str, list[str]]:
        """The predictors that each table compares. Each has a significance test of its own."""
        report = self.config["report"]
        aside = canonical_names(report["side_only"], self.config, "report.side_only")
        tables = {}
        for table, names in report["side_tables"].items():
            members = canonical_names(names, self.config, "report.side_tables")
            if members and set(members) <= self.predictors.keys():
                tables[table] = members
        shown = {name for members in tables.values() for name in members}
        return {"main": [n for n in self.predictors if n not in aside or n not in shown]} | tables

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
            elif name not in used and one.needs & _TRAINED:
                raise InputError(
                    f"{name} must be trained: give a collection `train: NAME`, where NAME is a "
                    "collection of other queries"
                )
        if not used:
            needs = {name: sorted(one.needs) for name, one in self.predictors.items()}
            raise InputError(f"no retriever meets the needs of any predictor: {json.dumps(needs)}")
