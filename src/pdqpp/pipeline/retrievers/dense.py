"""One vector per text, from a model or from files, searched exactly by inner product."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from pdqpp.collections.files import VectorIds
from pdqpp.digests import UserFile
from pdqpp.errors import InputError
from pdqpp.formats.vectors import locate_vectors
from pdqpp.pipeline.job import CachedJob, Site
from pdqpp.pipeline.retriever import Request, RetrieverKind
from pdqpp.pipeline.settings import Settings, Text, Whole, key
from pdqpp.pipeline.stages import encoding
from pdqpp.pipeline.stages.collections import ExportCorpus, QueryTexts
from pdqpp.pipeline.stages.models import CheckModel, Model, model_named
from pdqpp.pipeline.stages.search import MergeSearch
from pdqpp.retrieval.settings import EncoderSettings


class ModelKeys(Settings):
    """The keys of every retriever that encodes."""

    model: Text | None = key(None, "a sentence-transformers model on the hub or in a folder")
    revision: Text | None = key(None, "a commit of the hub to pin")
    max_length: Whole | None = key(None, "tokens read; by default the model's limit", ge=4)
    query_length: Whole | None = key(None, "the same for queries alone", ge=4)
    doc_length: Whole | None = key(None, "the same for documents alone", ge=4)
    precision: Literal["float32", "float16", "bfloat16"] = key(
        "float32", "of the model; vectors are stored in float32"
    )
    trust_remote_code: bool = key(False, "lets the model run its own code")

    def encoder_settings(self, task: str, **more: Any) -> EncoderSettings:
        length = (self.query_length if task == "query" else self.doc_length) or self.max_length
        shared: Any = {"precision": self.precision, "trust_remote_code": self.trust_remote_code}
        return EncoderSettings(task, length=length, **shared, **more)


class Dense(RetrieverKind, ModelKeys):
    """A retriever with a model or vectors."""

    query_model: Text | None = key(None, "another model for the queries")
    query_revision: Text | None = key(None, "a commit of that model to pin")
    query_prefix: str | None = key(None, "put before each query; by default the model's prompt")
    doc_prefix: str | None = key(None, "put before each document, likewise")
    title_separator: Text = key(" ", "put between a document's title and its text")
    normalize: bool | None = key(None, "scales vectors to unit length, given ones too")
    doc_vectors: Text | None = key(None, "a `.npy` matrix, an `IndexFlatIP` or Pyserini's folder")
    doc_ids: Text | None = key(None, "the id of each of its rows, one a line")
    query_vectors: Text | None = key(None, "the same for the queries, in place of a model")
    query_ids: Text | None = key(None, "the id of each of its rows")

    @classmethod
    def idle_keys(cls, entry: Mapping[str, Any]) -> dict[str, str]:
        idle = {}
        for name, needed in (
            ("doc_ids", "doc_vectors"),
            ("query_ids", "query_vectors"),
            ("query_revision", "query_model"),
        ):
            if needed not in entry:
                idle[name] = f"without `{needed}`"
        for given, names in (
            ({"doc_vectors"}, "doc_prefix doc_length title_separator"),
            ({"query_vectors"}, "query_prefix query_length query_model query_revision"),
            ({"doc_length", "query_length"}, "max_length"),
            ({"doc_vectors", "query_model"}, "model revision"),
            ({"doc_vectors", "query_vectors"}, " ".join(ModelKeys.model_fields)),
        ):
            if entry.keys() >= given:
                cause = f"with `{'` and `'.join(sorted(given))}`"
                idle |= dict.fromkeys(names.split(), cause)
        return idle

    def offers(self) -> set[str]:
        vectors = {"query", "docs", "centroid", "perturbed"}
        return vectors if self.query_vectors else vectors | {"variants"}

    def plan(self, request: Request) -> MergeSearch:
        if not self.query_vectors and not request.has_query_texts:
            raise InputError("the collection has no `queries` to encode")
        index, variants = self._index(request), request.variants
        return MergeSearch(
            **request.asked(),
            corpus=index.corpus,
            index=index,
            queries=self._query_vectors(request.topics),
            variant_vectors=self._query_vectors(variants) if variants else None,
            sigmas=request.sigmas,
            seed=request.seed if request.sigmas else 0,
        )

    def _index(self, request: Request) -> encoding.BuildIndex:
        site = request.site
        if self.doc_vectors:
            vectors, ids = _given(site, self.doc_vectors, self.doc_ids)
            corpus = ExportCorpus.of(site, VectorIds(ids), request.shards)
            given = encoding.GivenDocuments(
                vectors=vectors, ids=ids, normalize=bool(self.normalize)
            )
            return encoding.BuildIndex(site=site, corpus=corpus, origin=given)
        if request.corpus is None:
            raise InputError("without `doc_vectors`, it needs the collection's `docs`")
        model = self._model(site)
        if self.normalize is None:
            # With `{collection}` in its name, one retriever has several models.
            where = {"name": f"{request.name}-{model.named()}"}
            request.checks.append(
                CheckModel(site=site, where=where, retriever=request.name, model=model)
            )
        encoder = encoding.TextEncoder(model=model, settings=self._settings("document"))
        return encoding.BuildIndex(site=site, corpus=request.corpus, origin=encoder)

    def _query_vectors(self, texts: QueryTexts) -> CachedJob:
        site = texts.site
        if self.query_vectors:
            vectors, ids = _given(site, self.query_vectors, self.query_ids)
            return encoding.ImportQueryVectors(
                site=site, texts=texts, vectors=vectors, ids=ids, normalize=bool(self.normalize)
            )
        if self.query_model:
            model = model_named(site, self.query_model, self.query_revision)
        else:
            model = self._model(site)
        encoder = encoding.TextEncoder(model=model, settings=self._settings("query"))
        return encoding.EncodeQueries(site=site, texts=texts, encoder=encoder)

    def _model(self, site: Site) -> Model:
        if not self.model:
            raise InputError("give a `model`, a `run`, or `doc_vectors` and `query_vectors`")
        return model_named(site, self.model, self.revision)

    def _settings(self, task: str) -> EncoderSettings:
        return self.encoder_settings(
            task,
            prefix=self.query_prefix if task == "query" else self.doc_prefix,
            normalize=bool(self.normalize),
            title_separator=self.title_separator,
        )


def _given(site: Site, vectors: str, ids: str | None) -> tuple[UserFile, UserFile]:
    files = locate_vectors(Path(vectors).expanduser(), Path(ids).expanduser() if ids else None)
    return site.user_file(files[0]), site.user_file(files[1])
