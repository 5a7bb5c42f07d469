"""BM25 and query likelihood."""

from collections.abc import Callable, Sequence
from typing import ClassVar, Literal

import numpy as np

from pdqpp.pipeline.job import Resources
from pdqpp.pipeline.retriever import Request, RetrieverKind
from pdqpp.pipeline.settings import Count, key
from pdqpp.pipeline.stages.search import SearchIndex, SearchTexts


class Lexical(RetrieverKind):
    def offers(self) -> set[str]:
        return {"variants"}

    def plan(self, request: Request) -> "SearchTerms":
        corpus = request.corpus_of_texts()
        index = IndexTerms(site=request.site, corpus=corpus, scoring=self)
        return SearchTerms(**request.asked(), corpus=corpus, index=index)


class Bm25(Lexical):
    tag: ClassVar[str] = "scoring: bm25"

    scoring: Literal["bm25"] = key(..., "Lucene's BM25")
    k1: float = key(0.9, "how slowly repeats of a term stop counting", ge=0)
    b: float = key(0.4, "how much a document's length counts", ge=0, le=1)
    shortest_term: Count = key(2, "characters; bm25s drops single ones")


class Dirichlet(Lexical):
    tag: ClassVar[str] = "scoring: dirichlet"

    scoring: Literal["dirichlet"] = key(..., "query likelihood")
    mu: float = key(1000, "the weight of the corpus in smoothing", gt=0)


class IndexTerms(SearchIndex):
    shelf, file = "postings", "index.npz"
    scoring: Lexical

    def resources(self) -> Resources:
        # The whole index is held, and twice while it is built.
        return Resources(mem_mb=2000 + self.corpus.documents // 300, minutes=120)

    def run(self) -> None:
        from pdqpp.retrieval.lexical import LexicalIndex, corpus_counts

        LexicalIndex.build(*corpus_counts(self.corpus.open()), dict(self.scoring)).save(self.path)


class SearchTerms(SearchTexts):
    index: IndexTerms

    def resources(self) -> Resources:
        return self.index.resources()

    def ranker(self) -> Callable[[Sequence[str], int], np.ndarray]:
        from pdqpp.retrieval.lexical import LexicalIndex

        return LexicalIndex.load(self.index.path).search
