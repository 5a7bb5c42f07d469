"""What each job of a study reads. The workflow's rules look their inputs up here."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pdqpp.plan.cache import Artefact
from pdqpp.plan.cells import Cell
from pdqpp.plan.study import TRAINED, Study


class Reads:
    def __init__(self, study: Study) -> None:
        self.study, self.config = study, study.config

    def check(self, name: str) -> dict[str, str]:
        own = [cell for cell in self.study.cells.values() if cell.collection.name == name]
        collection = own[0].collection
        files = {"topics": collection.topics.path}
        if collection.corpus and any(map(self.study.reads_corpus, own)):
            files["corpus"] = collection.corpus.path
        for cell in own:
            if cell.needs & TRAINED:
                files["training"] = self._training_cell(cell).collection.topics.path
        return files

    def unsettled_models(self, name: str) -> dict[str, str]:
        """The models that encode a collection for retrievers that do not say `normalize`."""
        return {
            cell.retriever: cell.index.inputs["model"]
            for cell in self.study.cells.values()
            if cell.collection.name == name and cell.index and "model" in cell.index.inputs
            if not cell.spec.keys() & {"normalize", "scoring"}
        }

    def shard(self, search: Artefact, shard: str) -> str:
        return str(Path(search.inputs["index"]).with_name(f"shard-{shard}.npy"))

    def pool(self, cell: Cell) -> dict[str, str]:
        """Our own runs are pooled from their search: parsing them again would take far longer."""
        if cell.search:
            return {"search": cell.search.path, "corpus": cell.search.inputs["corpus"]}
        files = {"run": self.study.run_file(cell), "topics": cell.collection.topics.path}
        if release := self.study.release:
            files["order"] = str(release.predictions(cell.collection.name, cell.retriever, "SD"))
        return files

    def pool_settings(self, cell: Cell) -> dict[str, Any]:
        if cell.search:
            return cell.collection.spec.get("pooling", {})
        drop = cell.collection.spec.get("drop_self_hits", False)
        return {"distances": cell.spec.get("distances", False), "drop_self_hits": drop}

    def released(self, wildcards: Any) -> list[str]:
        assert self.study.release
        pair = wildcards.collection, wildcards.retriever
        return [str(self.study.release.predictions(*pair, name)) for name in self.study.predictors]

    def predictor(self, wildcards: Any) -> dict[str, str]:
        cell, one = self.study.cell(wildcards), self.study.selected(wildcards)
        files = self.evidence(cell, one.needs)
        return files if one.predictor else files | {"file": str(one.file(**self.study.names(cell)))}

    def predictor_settings(self, wildcards: Any) -> dict[str, Any]:
        cell, one = self.study.cell(wildcards), self.study.selected(wildcards)
        if one.predictor is None:
            return {"content": self.study.cache.content(one.file(**self.study.names(cell)))}
        settings = {key: one.entry[key] for key in ("function", "form")}
        return settings | {"grid": one.scored_grid(cell.retriever), "seed": self.config["seed"]}

    def training(self, cell: Cell) -> dict[str, str]:
        return self.evidence(cell, {"doc_texts"}) | {
            "effectiveness": self.study.file(cell, "effectiveness.json"),
            "model": self.study.cache.model(self.config["training"]["model"]).path,
        }

    def reranking(self, cell: Cell) -> dict[str, str]:
        model = self.study.cache.model(self.config["reranker"]["model"])
        return self.evidence(cell, {"bm25", "doc_texts"}) | {"model": model.path}

    def geometry(self) -> dict[str, str]:
        cell = self.study.vector_cell()
        assert cell is not None
        effectiveness = {"effectiveness": self.study.file(cell, "effectiveness.json")}
        return self.evidence(cell, {"query", "docs"}) | effectiveness

    def described(self, cell: Cell) -> dict[str, Any]:
        return (
            self.study.names(cell)
            | self._outcomes(cell)
            | {"predictions": self.study.prediction_files(cell)}
        )

    def cells(self, cells: Iterable[Cell]) -> list[str]:
        return [
            file
            for cell in cells
            for file in (*self._outcomes(cell).values(), *self.study.prediction_files(cell))
        ]

    def evidence(self, cell: Cell, needs: set[str]) -> dict[str, str]:
        files = {"pool": self.study.file(cell, "pool.npz"), "topics": cell.collection.topics.path}
        if "reranked" in needs:
            files["reranked"] = self.study.file(cell, "reranked.npz")
        if needs & {"terms", "bm25"}:
            files["terms"] = self.study.file(cell, "terms.npz")
        if "scope" in needs:
            files["scope"] = f"{self.study.work}/{cell.collection.name}/scope.json"
        if "docs" in needs:
            files["docs"] = self.study.file(cell, "docs.npy")
        if "doc_texts" in needs and cell.collection.corpus:
            files["corpus"] = cell.collection.corpus.path
        if cell.search and needs & {"query", "centroid", "perturbed", "variants"}:
            files["search"] = cell.search.path
        for kind in sorted(needs & TRAINED):
            files[kind] = self.study.file(self._training_cell(cell), kind)
        return files

    def _outcomes(self, cell: Cell) -> dict[str, str]:
        names = ("tuned.json", "errors.npz", "effectiveness.json", "counts.json")
        return {Path(name).stem: self.study.file(cell, name) for name in names} | {
            "topics": cell.collection.topics.path,
            "checked": f"{self.study.work}/{cell.collection.name}/checked.json",
        }

    def _training_cell(self, cell: Cell) -> Cell:
        return self.study.cells[cell.collection.spec["train"], cell.retriever]
