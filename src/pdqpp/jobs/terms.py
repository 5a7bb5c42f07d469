"""Term statistics: counted per shard, merged, and cut down to each run."""

from pathlib import Path

from pdqpp.collections.corpus import Corpus
from pdqpp.collections.topics import Topics
from pdqpp.errors import within
from pdqpp.retrieval.pool import Pool
from pdqpp.text.counts import TermStatistics
from pdqpp.text.retrieved import RetrievedTerms


def count(corpus: Path, shard: int, out: Path) -> None:
    TermStatistics.of_blocks(Corpus(corpus).text_blocks(shard)).save(out)


def merge(parts: list[Path], out: Path) -> None:
    TermStatistics.merge(map(TermStatistics.load, parts)).save(out)


def retrieved(pool: Path, topics: Path, corpus: Path, statistics: Path, out: Path) -> None:
    run, documents, queries = Pool.load(pool), Corpus(corpus), Topics.load(topics).queries
    with within(str(pool.parent)):
        texts = documents.texts_of(documents.require(run.doc_ids))
    asked = [queries[query_id] for query_id in run.query_ids]
    RetrievedTerms.count(asked, texts, TermStatistics.load(statistics)).save(out)
