"""The companion studies. Each is a plan of the cells that it reads and the files that it makes."""

from collections.abc import Container, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from pdqpp.errors import InputError, within
from pdqpp.evaluation.effectiveness import parse_metric
from pdqpp.plan.cells import Cell
from pdqpp.plan.derived import derive_cell, extended_corpus, fixed_predictors, varied_topics
from pdqpp.plan.predictors import Selected
from pdqpp.plan.study import Study

Plan = dict[str, Any]

# Each study's tables and figures.
_OUTPUTS = {
    "variations": (["correlation", "selection"], ["spread"]),
    "comparison": (["accuracy", "profile"], ["profile"]),
    "robustness": (["definitions", "detection"], ["definitions"]),
}
_DEEPEST_CUTOFF = 10


class Companions:
    """A study is planned when a rule first asks, so that other targets never pay for it."""

    NAMES = tuple(_OUTPUTS)

    def __init__(self, study: Study, on_cluster_node: bool = False) -> None:
        self.study, self.config, self.cache = study, study.config, study.cache
        self._plans: dict[str, Plan] = {}
        # A node is given one job, and not the target that would have planned its files.
        for name in self.NAMES if on_cluster_node else ():
            self._possible(name)

    def plan(self, name: str) -> Plan:
        """All that the jobs which gather and render a study need to know."""
        if name not in self._plans:
            with within(name):
                if self.study.release:
                    raise InputError("it cannot run on the authors' `release`, which has no corpus")
                own = getattr(self, f"_{name}")()
            shared = {key: self.config["evaluation"][key] for key in ("alpha", "undefined")}
            shared |= {"seed": self.config["seed"], "metric": self.study.metric}
            self._plans[name] = shared | own
        return self._plans[name]

    def data(self, name: str) -> list[str]:
        tables = [name, *["wordings"] * (name == "variations")]
        return [f"{self.study.results}/data/{table}.csv" for table in tables]

    def inputs(self, name: str) -> list[str]:
        return [
            file
            for cell in self.plan(name)["cells"]
            for group in ("files", "predictions", "later")
            for file in cell.get(group, {}).values()
        ]

    def rendered(self, name: str) -> list[str]:
        (tables, figures), folder = _OUTPUTS[name], self.study.results
        return [
            *(f"{folder}/tables/{name}-{t}.{s}" for t in tables for s in ("tex", "md", "csv")),
            *(f"{folder}/figures/{name}-{f}.{s}" for f in figures for s in ("pdf", "png", "csv")),
        ]

    def section(self, name: str) -> str:
        return f"{self.study.work}/_{name}.json"  # no collection starts with an underscore

    def sections(self, targets: Container[str]) -> list[str]:
        """Of the targets, and of studies made before: those are kept up to date, never stale."""
        return [
            self.section(name)
            for name in self.NAMES
            if name in targets or (Path(self.data(name)[0]).exists() and self._possible(name))
        ]

    def timed(self, cell: Cell) -> dict[str, dict[str, Any]]:
        """The stages of answering a query, with the files and settings of each."""
        if cell.search is None or "query_vectors" in cell.spec:
            return {}
        search = {"files": cell.search.inputs, "settings": cell.search.settings}
        if "scoring" in cell.spec:
            return {"ranking": search}
        queries = self.cache.query_vectors(cell.collection.topics, cell.spec)
        return {
            "encoding": {"files": queries.inputs, "settings": queries.settings},
            "search": search,
        }

    def _possible(self, name: str) -> bool:
        with suppress(InputError):
            self.plan(name)
        return name in self._plans

    def _variations(self) -> Plan:
        options, cells, skipped = self.config["variations"], [], []
        predictors = fixed_predictors(self.config, "variations")
        metric = str(parse_metric(options["metric"]))
        for base in self._bases():
            if base.search is None or "query_vectors" in base.spec:
                skipped.append(self.study.names(base))
                continue
            own = base.collection.spec
            # Searches know a variation by its own id, so its topic's self-hit goes afterwards.
            depth, drop = own.get("depth", self.config["depth"]), own.get("drop_self_hits", False)
            changes = {"metric": metric, "depth": depth + drop, "drop_self_hits": False}
            changes["pooling"] = {"depth": depth, "drop_topic_hits": drop}
            collection = replace(base.collection, topics=varied_topics(self.study, base.collection))
            cell = derive_cell(self.study, base, collection, "variations", changes, predictors)
            files = self._files(cell) | {"original": base.collection.topics.path}
            cells.append(self._described(base, files, predictions=self._predictions(cell)))
        if not cells:
            raise InputError("no retriever can search for a new wording: each is given as files")
        return {"cells": cells, "skipped": skipped, "metric": metric} | _listed(predictors)

    def _comparison(self) -> Plan:
        cells = []
        for base in self._bases():
            collection = base.collection
            if base.search and base.search.settings["depth"] < _DEEPEST_CUTOFF:
                raise InputError(f"{collection.name!r} needs a `depth` of {_DEEPEST_CUTOFF}")
            files = {"pool": self.study.file(base, "pool.npz"), "topics": collection.topics.path}
            files |= {"corpus": collection.corpus.path} if collection.corpus else {}
            files |= {s: self.study.file(base, f"time-{s}.json") for s in self.timed(base)}
            relevant_from = collection.spec.get("relevant_from", 1)
            cells.append(self._described(base, files, relevant_from=relevant_from))
        return {"cells": cells}

    def _robustness(self) -> Plan:
        options, cells = self.config["robustness"], []
        predictors = fixed_predictors(self.config, "robustness")
        reference = options.get("reference", self.study.collections[0])
        if reference not in self.study.collections:
            raise InputError(f"the reference {reference!r} is not in experiment.collections")
        for base in self._bases():
            before = derive_cell(self.study, base, base.collection, "before", {}, predictors)
            files, later = self._files(before), {}
            if base.search and not base.spec.keys() & {"doc_vectors", "query_vectors"}:
                collection = replace(
                    base.collection, corpus=extended_corpus(self.study, base.collection)
                )
                after = derive_cell(self.study, base, collection, "after", {}, predictors)
                files["after"], later = (
                    self._files(after)["effectiveness"],
                    self._predictions(after),
                )
            predictions = self._predictions(before)
            cells.append(self._described(base, files, predictions=predictions, later=later))
        added = {n: self.config["collections"][n].get("added") for n in self.study.collections}
        plan = {"cells": cells, "reference": reference, "added": added}
        return plan | {key: options[key] for key in ("delta", "stuffing")} | _listed(predictors)

    def _bases(self) -> list[Cell]:
        return [self.study.cells[pair] for pair in self.study.pairs]

    def _files(self, cell: Cell) -> dict[str, str]:
        effectiveness = self.study.file(cell, "effectiveness.json")
        return {"effectiveness": effectiveness, "topics": cell.collection.topics.path}

    def _predictions(self, cell: Cell) -> dict[str, str]:
        return dict(zip(cell.predictors, self.study.prediction_files(cell), strict=True))

    def _described(self, base: Cell, files: dict[str, str], **more: Any) -> dict[str, Any]:
        return self.study.names(base) | {"files": files} | more


def _listed(predictors: Mapping[str, Selected]) -> Plan:
    return {"labels": {name: one.label for name, one in predictors.items()}}
