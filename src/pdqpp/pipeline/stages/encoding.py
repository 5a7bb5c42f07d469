"""Making vectors, from text or from a user's files.

The keys of vectors leave out the code, for which `ENCODING_VERSION` stands, and are part of the
stored format: a change to one of them makes every user encode again.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from pdqpp.digests import UserFile, digest
from pdqpp.formats.vectors import GivenVectors
from pdqpp.pipeline import migration
from pdqpp.pipeline.job import CachedJob, Resources, Site
from pdqpp.pipeline.records import Record
from pdqpp.pipeline.stages.collections import CorpusJob, QueryTexts
from pdqpp.pipeline.stages.models import Model
from pdqpp.retrieval.settings import ENCODING_VERSION, EncoderSettings
from pdqpp.retrieval.shards import open_shard, require_space, write_shard

if TYPE_CHECKING:
    from pdqpp.retrieval.encoder import Encoder
    from pdqpp.retrieval.index import Index
    from pdqpp.retrieval.token_encoder import TokenEncoder

MODEL_MB = 6000
_CPU_TEXTS_A_MINUTE = 600  # a 12-layer model on 8 cores, with texts of a few hundred tokens
_GPU_TEXTS_A_MINUTE = 12_000


class TextEncoder(Record):
    model: Model
    settings: EncoderSettings

    def content(self) -> str:
        return digest(self.model.content(), self.settings.described())

    def of_texts(self, site: Site) -> "Encoder":
        from pdqpp.retrieval.encoder import Encoder

        folder = self.model.files().present()
        return Encoder(folder, self.settings, None, site.batch_tokens, site.device)

    def of_tokens(self, site: Site) -> "TokenEncoder":
        from pdqpp.retrieval.token_encoder import TokenEncoder

        folder = self.model.files().present()
        return TokenEncoder(folder, self.settings, None, site.batch_tokens, site.device)


class Vectors(CachedJob):
    shelf, file = "vectors", "shard.npy"

    def origin(self, encoder: TextEncoder | None = None) -> dict[str, Any]:
        """For the sidecar. The key is what is checked, and the rest is for people."""
        if encoder is None:
            return {"key": self.key}
        model = encoder.model.files()
        named = {"model": model.name if model.revision else "", "revision": model.revision}
        return {"key": self.key, "settings": encoder.settings.described(), **named}


class EncodeQueries(Vectors):
    rule, shelf = "encode_queries", "queries"
    texts: QueryTexts
    encoder: TextEncoder

    @cached_property
    def key(self) -> str:
        return digest(self.texts.text_digest(), self.encoder.content())

    def resources(self) -> Resources:
        return Resources(threads=32, mem_mb=MODEL_MB, minutes=60, gpu="torch", gpu_minutes=60)

    def run(self) -> None:
        texts, origin = list(self.texts.queries().values()), self.origin(self.encoder)
        if earlier := migration.query_vectors(self.site.cache, texts, self.encoder):
            migration.take_over(earlier, self.path, origin)
        else:
            encoder = self.encoder.of_texts(self.site)
            encoder.fill(self.path, len(texts), lambda a, b: texts[a:b], origin, "encoding queries")

    def answerer(self) -> Callable[[list[str]], object]:
        return self.encoder.of_texts(self.site).encode


class EncodeDocuments(Vectors):
    rule = "encode_documents"
    corpus: CorpusJob
    shard: int
    encoder: TextEncoder

    @cached_property
    def key(self) -> str:
        base = [one.key for one in self.parts()]
        return digest(self.corpus.text_digests()[self.shard], self.encoder.content(), *base)

    def parts(self) -> list["EncodeDocuments"]:
        """A corpus with added documents opens with those of its base, which are encoded already."""
        same: Any = {"site": self.site, "code": self.code, "shard": self.shard}
        base = self.corpus.base
        return [EncodeDocuments(**same, corpus=base, encoder=self.encoder)] if base else []

    def resources(self) -> Resources:
        rows = self.corpus.documents // self.corpus.shards
        cpu, gpu = (15 + rows // speed for speed in (_CPU_TEXTS_A_MINUTE, _GPU_TEXTS_A_MINUTE))
        return Resources(threads=32, mem_mb=MODEL_MB, minutes=cpu, gpu="torch", gpu_minutes=gpu)

    def run(self) -> None:
        from pdqpp.collections.corpus import whole_texts

        texts, origin = self.corpus.text_digests()[self.shard], self.origin(self.encoder)
        if earlier := migration.document_vectors(self.site.cache, texts, self.shard, self.encoder):
            migration.take_over(earlier, self.path, origin)
            return
        corpus, encoder = self.corpus.open(), self.encoder.of_texts(self.site)
        table, separator = corpus.shard_table(self.shard), self.encoder.settings.title_separator
        left = sum(not replace(self, shard=at).is_done() for at in range(corpus.shards))
        require_space(self.folder, left * len(table), encoder.dimension)
        encoder.fill(
            self.path,
            len(table),
            lambda start, stop: whole_texts(table[start:stop], separator).to_pylist(),
            origin,
            f"encoding {self.label}, shard {self.shard + 1} of {corpus.shards}",
            next((open_shard(base.path, verify=True) for base in self.parts()), None),
        )


class EncodeAddedDocuments(EncodeDocuments):
    rule = "encode_added_documents"


class GivenDocuments(Record):
    vectors: UserFile
    ids: UserFile
    normalize: bool


class ImportDocumentVectors(Vectors):
    rule = "import_document_vectors"
    corpus: CorpusJob
    shard: int
    given: GivenDocuments

    @cached_property
    def key(self) -> str:
        rows = self.corpus.text_digests()[self.shard], self.shard, self.corpus.shards
        return digest(self.given.vectors.content, rows, self.given.normalize, ENCODING_VERSION)

    def run(self) -> None:
        corpus, given = self.corpus.open(), self.given
        vectors = GivenVectors(Path(given.vectors), Path(given.ids), corpus.size, given.normalize)
        rows = np.arange(self.shard, corpus.size, corpus.shards)
        require_space(self.folder, len(rows), vectors.dimension)
        _copy(vectors, rows, self)


class ImportQueryVectors(Vectors):
    rule, shelf = "import_query_vectors", "queries"
    texts: QueryTexts
    vectors: UserFile
    ids: UserFile
    normalize: bool

    def run(self) -> None:
        vectors = GivenVectors(Path(self.vectors), Path(self.ids), normalize=self.normalize)
        _copy(vectors, vectors.rows_of(list(self.texts.queries())), self)


class BuildIndex(CachedJob):
    rule, shelf, file = "index", "indexes", "index.json"
    modules = ("pdqpp.retrieval.index",)
    corpus: CorpusJob
    origin: TextEncoder | GivenDocuments

    def parts(self) -> list[Vectors]:
        shared: Any = {"site": self.site, "code": self.code, "corpus": self.corpus}
        shards = range(self.corpus.shards)
        if isinstance(self.origin, GivenDocuments):
            return [ImportDocumentVectors(**shared, shard=at, given=self.origin) for at in shards]
        kind = EncodeAddedDocuments if self.corpus.base else EncodeDocuments
        return [kind(**shared, shard=at, encoder=self.origin) for at in shards]

    def is_done(self) -> bool:
        return super().is_done() and all(shard.is_done() for shard in self.parts())

    def run(self) -> None:
        from pdqpp.retrieval.index import build_index

        shards = [(shard.path, shard.key) for shard in self.parts()]
        build_index(self.path, self.corpus.open(), shards)

    def open(self) -> "Index":
        from pdqpp.retrieval.index import Index

        return Index(self.path, self.corpus.open())


def _copy(vectors: GivenVectors, rows: np.ndarray, job: Vectors) -> None:
    shape = len(rows), vectors.dimension
    write_shard(job.path, shape, job.origin(), lambda start, stop: vectors.take(rows[start:stop]))
