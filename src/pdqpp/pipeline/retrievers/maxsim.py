"""ColBERT: one vector per token, compared exactly."""

from collections.abc import Callable, Sequence
from dataclasses import field, replace
from functools import cached_property
from typing import ClassVar, Literal

import numpy as np

from pdqpp.digests import digest
from pdqpp.errors import InputError
from pdqpp.pipeline import migration
from pdqpp.pipeline.job import Resources
from pdqpp.pipeline.retriever import Request, RetrieverKind
from pdqpp.pipeline.retrievers.dense import ModelKeys
from pdqpp.pipeline.settings import Count, Text, key
from pdqpp.pipeline.stages.encoding import TextEncoder
from pdqpp.pipeline.stages.models import model_named
from pdqpp.pipeline.stages.search import SearchIndex, SearchTexts
from pdqpp.retrieval import maxsim


class MaxSim(RetrieverKind, ModelKeys):
    tag: ClassVar[str] = "scoring: maxsim"

    scoring: Literal["maxsim"] = key(..., "exact late interaction")
    model: Text = key(..., "a ColBERT on the hub or in a folder")
    max_documents: Count = key(30_000, "the largest corpus to accept; a passage takes about 70 kB")

    def offers(self) -> set[str]:
        return {"variants"}

    def plan(self, request: Request) -> "SearchTokens":
        site, corpus = request.site, request.corpus_of_texts()
        model = model_named(site, self.model, self.revision)
        documents, queries = (
            TextEncoder(model=model, settings=self.encoder_settings(task))
            for task in ("document", "query")
        )
        index = EncodeTokens(site=site, corpus=corpus, encoder=documents, most=self.max_documents)
        return SearchTokens(**request.asked(), corpus=corpus, index=index, encoder=queries)


class EncodeTokens(SearchIndex):
    shelf, file = "tokens", "vectors.npz"
    encoder: TextEncoder
    most: int = field(compare=False)  # documents

    @cached_property
    def key(self) -> str:
        base = [one.key for one in self.parts()]
        return digest(self.corpus.text_digests(), self.encoder.content(), base)

    def parts(self) -> list["EncodeTokens"]:
        """A corpus with added documents opens with those of its base, which are encoded already."""
        return [replace(self, corpus=self.corpus.base)] if self.corpus.base else []

    def resources(self) -> Resources:
        mem_mb = 6000 + min(self.corpus.documents, 100_000) // 6
        return Resources(threads=32, mem_mb=mem_mb, minutes=120, gpu="torch")

    def run(self) -> None:
        corpus = self.corpus.open()
        if earlier := migration.token_vectors(self.site.cache, corpus, self.encoder):
            migration.link(earlier, self.path)
            return
        if corpus.size > self.most:
            raise InputError(
                f"the corpus has {corpus.size:,} documents, and exact MaxSim is limited to "
                f"{self.most:,}: it holds every token's vector in memory, about 70 kB "
                "a passage. Raise the retriever's `max_documents`, or give its `run`"
            )
        known = [text for base in self.parts() for text in base.load().texts()]
        fresh = corpus.texts_of(corpus.numbers()[len(known) :])
        added = self.encoder.of_tokens(self.site).encode(fresh).texts()
        maxsim.TokenVectors.of([*known, *added]).save(self.path)

    def load(self) -> maxsim.TokenVectors:
        return maxsim.TokenVectors.load(self.path)


class SearchTokens(SearchTexts):
    index: EncodeTokens
    encoder: TextEncoder

    def resources(self) -> Resources:
        return self.index.resources()

    def ranker(self) -> Callable[[Sequence[str], int], np.ndarray]:
        documents, numbers = self.index.load(), self.corpus.open().numbers()
        encode = self.encoder.of_tokens(self.site).encode
        return lambda texts, depth: maxsim.search(encode(texts), documents, numbers, depth)
