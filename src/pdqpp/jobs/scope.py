"""The one term statistic that needs postings: how much of the corpus a query matches."""

from pathlib import Path

from pdqpp.collections.corpus import Corpus
from pdqpp.collections.topics import Topics
from pdqpp.retrieval.lexical import LexicalIndex, corpus_counts
from pdqpp.storage import write_json


def count(topics: Path, corpus: Path, out: Path) -> None:
    queries, documents = Topics.load(topics).queries, Corpus(corpus)
    # Any weights would do, and these are the quickest to make.
    index = LexicalIndex.build(*corpus_counts(documents), {"scoring": "dirichlet", "mu": 1})
    shares = index.matches(list(queries.values())) / documents.size
    write_json(out, dict(zip(queries, shares.tolist(), strict=True)))
