"""Term statistics: counted per shard, merged, and cut down to each run."""

from pathlib import Path

from pdqpp.errors import within
from pdqpp.pipeline.job import CELL, CachedJob, Resources, StudyJob
from pdqpp.pipeline.stages.collections import CorpusJob, TopicsJob
from pdqpp.retrieval.pool import Pool
from pdqpp.storage import write_json


class CountTerms(CachedJob):
    rule, shelf, file = "count_terms", "term-parts", "statistics.parquet"
    is_temporary = True
    corpus: CorpusJob
    shard: int

    def run(self) -> None:
        from pdqpp.text.counts import TermStatistics

        TermStatistics.of_blocks(self.corpus.open().text_blocks(self.shard)).save(self.path)


class MergeTerms(CachedJob):
    rule, shelf, file = "merge_terms", "terms", "statistics.parquet"
    corpus: CorpusJob

    def parts(self) -> list[CountTerms]:
        site, code, corpus = self.site, self.code, self.corpus
        return [
            CountTerms(site=site, code=code, corpus=corpus, shard=n) for n in range(corpus.shards)
        ]

    def run(self) -> None:
        from pdqpp.text.counts import TermStatistics

        parts = (TermStatistics.load(part.path) for part in self.parts())
        TermStatistics.merge(parts).save(self.path)


class CountRetrievedTerms(StudyJob):
    rule, makes = "retrieved_terms", (f"{CELL}/terms.npz",)
    pool: Path
    topics: TopicsJob
    corpus: CorpusJob
    statistics: MergeTerms

    def run(self) -> None:
        from pdqpp.text.counts import TermStatistics
        from pdqpp.text.retrieved import RetrievedTerms

        pool, corpus, queries = Pool.load(self.pool), self.corpus.open(), self.topics.queries()
        with within("retriever {retriever!r} on collection {collection!r}".format(**self.where)):
            texts = corpus.texts_of(corpus.require(pool.doc_ids))
        asked = [queries[query_id] for query_id in pool.query_ids]
        RetrievedTerms.count(asked, texts, TermStatistics.load(self.statistics.path)).save(
            self.path
        )


class CountMatches(CachedJob):
    """The one term statistic that needs postings: how much of the corpus a query matches."""

    rule, shelf, file = "count_matches", "matches", "scope.json"
    topics: TopicsJob
    corpus: CorpusJob

    def resources(self) -> Resources:
        return Resources(mem_mb=2000 + self.corpus.documents // 300)

    def run(self) -> None:
        from pdqpp.retrieval.lexical import query_scopes

        write_json(self.path, query_scopes(self.topics.queries(), self.corpus.open()))
