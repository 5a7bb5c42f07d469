"""The expensive files, which studies share. Each has a hash of all that decides it in its path.

So a changed model, setting or corpus is a new path that must be made, and nothing else is.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pdqpp.collections.files import has, locate
from pdqpp.formats.lines import plain_suffix
from pdqpp.formats.vectors import locate_vectors
from pdqpp.plan.digests import content_digest, digest, slug
from pdqpp.retrieval.models import local_folder
from pdqpp.retrieval.settings import EncoderSettings
from pdqpp.storage import files_under

# Raise this when a code change alters the text that is read from a collection.
READING_VERSION = 1
_SHARD_DOCUMENTS = 250_000
_DOCUMENT_BYTES = 400  # a guess, to choose a number of shards before reading a corpus

Spec = Mapping[str, Any]


@dataclass(frozen=True)
class Artefact:
    key: str
    path: str
    identity: str  # the hash in the key, or less where the key also tells copies apart
    settings: dict[str, Any] = field(default_factory=dict)
    inputs: dict[str, Any] = field(default_factory=dict)
    shards: int = 1
    documents: int = 0  # an estimate, for requests to a cluster

    @property
    def label(self) -> str:
        """The readable part of the key."""
        return self.key.rpartition("-")[0]


class Cache:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._planned: dict[str, Artefact] = {}

    def __getitem__(self, key: str) -> Artefact:
        return self._planned[key]

    def corpus(self, spec: Spec) -> Artefact:
        if "ir_datasets" in spec:
            from pdqpp.collections.irdatasets import IrDataset

            dataset = IrDataset(spec)
            label = content = dataset.corpus_id()
            documents = dataset.document_count()
        elif "scipy_api" in spec:
            label, content, documents = "scipy-api", self._demo(spec), spec["scipy_api"]["docs"]
        else:
            path = locate(spec, "doc_ids" if "doc_ids" in spec else "docs")
            label = path.resolve().parent.name if "path" in spec else path.name
            content = digest(self.content(path), plain_suffix(path), spec.get("encoding"))
            if "qa_file" in spec:
                content = digest(content, spec.get("qa_sample"))
            size = sum(
                f.stat().st_size * (3 if f.suffix == ".gz" else 1) for f in files_under(path)
            )
            documents = size // (8 if "doc_ids" in spec else _DOCUMENT_BYTES)
        shards = spec.get("shards") or max(1, math.ceil(documents / _SHARD_DOCUMENTS))
        identity = digest(content, shards, READING_VERSION)
        return self.add(
            "corpora/{}/corpus.json", label, identity, dict(spec), {}, shards, documents
        )

    def topics(self, spec: Spec, without: Sequence[Artefact] = ()) -> Artefact:
        if "ir_datasets" in spec:
            label, content = spec["ir_datasets"], [spec["ir_datasets"]]
        elif "scipy_api" in spec:
            label, content = "scipy-api", [self._demo(spec)]
        else:
            files = [locate(spec, p) for p in ("qrels", "queries") if p == "qrels" or has(spec, p)]
            label, content = Path(spec.get("path", files[-1])).name, list(map(self.content, files))
        choices = [spec.get(key) for key in ("query_field", "grades", "sample", "encoding")]
        choices += [spec.get("qa_sample")] * ("qa_file" in spec)
        identity = digest(content, choices, [other.identity for other in without], READING_VERSION)
        inputs = {"without": [other.path for other in without]}
        return self.add("topics/{}.json", label, identity, dict(spec), inputs)

    def model(self, name: str, revision: str | None = None) -> Artefact:
        folder = local_folder(name)
        identity = self.content(folder) if folder else digest(name, revision)
        key = f"{slug(Path(name).name)}-{digest(identity, name)}"
        path = str(self.folder / "models" / f"{key}.json")
        settings = {"name": name, "revision": revision}
        return self._planned.setdefault(key, Artefact(key, path, identity, settings))

    def index(self, corpus: Artefact, retriever: Spec) -> Artefact:
        model = self.model(retriever["model"], retriever.get("revision"))
        settings = EncoderSettings.of(retriever, "document").described()
        kind, inputs = "encoded", {"corpus": corpus.path, "model": model.path}
        if base := self.base_of(corpus):
            kind, inputs["base"] = "extended", self.index(base, retriever).path
        return self.add(
            "vectors/{}/index.json",
            f"{kind}-{slug(model.label)[-24:]}-{corpus.label[-16:]}",
            digest(corpus.key, model.identity, settings),
            settings,
            inputs,
            corpus.shards,
            corpus.documents,
        )

    def given_index(self, retriever: Spec, shards: int | None) -> Artefact:
        """Given vectors have their own corpus, which holds their ids and no text."""
        vectors, ids = _given(retriever, "doc")
        corpus = self.corpus({"doc_ids": str(ids), "shards": shards})
        return self.add(
            "vectors/{}/index.json",
            f"given-{vectors.name}",
            digest(corpus.key, self.content(vectors)),
            {},
            {"corpus": corpus.path, "vectors": str(vectors), "ids": str(ids)},
            corpus.shards,
            corpus.documents,
        )

    def query_vectors(self, texts: Artefact, retriever: Spec) -> Artefact:
        if "query_vectors" in retriever:
            vectors, ids = _given(retriever, "query")
            identity = digest(texts.identity, self.content(vectors), self.content(ids))
            inputs = {"topics": texts.path, "vectors": str(vectors), "ids": str(ids)}
            return self.add("queries/{}.npy", f"given-{vectors.name}", identity, {}, inputs)
        if "query_model" in retriever:
            model = self.model(retriever["query_model"], retriever.get("query_revision"))
        else:
            model = self.model(retriever["model"], retriever.get("revision"))
        settings = EncoderSettings.of(retriever, "query").described()
        identity = digest(texts.identity, model.identity, settings)
        inputs = {"texts": texts.path, "model": model.path}
        return self.add("queries/{}.npy", f"encoded-{model.label}", identity, settings, inputs)

    def variants(
        self, topics: Artefact, source: Artefact | Path, count: int, seed: int
    ) -> Artefact:
        """Other wordings of the queries, from a user's file or from a corpus's skip-grams."""
        if isinstance(source, Path):
            identity = digest(topics.identity, self.content(source), READING_VERSION)
            inputs = {"topics": topics.path, "file": str(source)}
            return self.add("variants/{}.json", f"given-{source.name}", identity, {}, inputs)
        settings = {"count": count, "seed": seed}
        identity = digest(topics.identity, source.identity, settings, READING_VERSION)
        inputs = {"topics": topics.path, "corpus": source.path}
        label = f"made-{topics.label}"
        return self.add("variants/{}.json", label, identity, settings, inputs, 1, source.documents)

    def search(self, index: Artefact, parts: Mapping[str, Artefact], settings: Spec) -> Artefact:
        inputs = {name: part.path for name, part in parts.items()}
        inputs |= {"index": index.path, "corpus": index.inputs["corpus"]}
        identity = digest(index.identity, [part.identity for part in parts.values()], settings)
        return self.add(
            "searches/{}/hits.npz",
            index.label.partition("-")[2],
            identity,
            dict(settings),
            inputs,
            index.shards,
            index.documents,
        )

    def keep(self, artefact: Artefact) -> Artefact:
        return self._planned.setdefault(artefact.key, artefact)

    def base_of(self, corpus: Artefact) -> Artefact | None:
        """The corpus to which `corpus` adds documents."""
        return self[Path(corpus.inputs["base"]).parent.name] if "base" in corpus.inputs else None

    def models(self) -> list[Artefact]:
        return [one for one in self._planned.values() if Path(one.path).parent.name == "models"]

    def content(self, path: Path) -> str:
        return content_digest(path.expanduser(), self.folder / "digests")

    def _demo(self, spec: Spec) -> str:
        return digest(spec["scipy_api"], version("scipy"))

    def add(self, pattern: str, label: str, identity: str, *details: Any) -> Artefact:
        kind, _, rest = label.partition("-")
        key = f"{slug(kind)}{f'-{slug(rest)}' if rest else ''}-{identity}"
        return self.keep(Artefact(key, str(self.folder / pattern.format(key)), identity, *details))


def _given(retriever: Spec, side: str) -> tuple[Path, Path]:
    ids = retriever.get(f"{side}_ids")
    vectors = Path(retriever[f"{side}_vectors"]).expanduser()
    return locate_vectors(vectors, Path(ids).expanduser() if ids else None)
