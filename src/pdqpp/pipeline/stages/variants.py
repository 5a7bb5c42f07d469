"""Other wordings of the queries, stored like topics so that the same job encodes them."""

from pathlib import Path

from pdqpp.digests import UserFile
from pdqpp.formats.texts import read_variants_of
from pdqpp.pipeline.job import Resources
from pdqpp.pipeline.stages.collections import CorpusJob, QueryTexts, TopicsJob
from pdqpp.storage import write_json

_TRAINING_DOCUMENTS = 200_000


class Variants(QueryTexts):
    shelf, file = "variants", "variants.json"
    topics: TopicsJob

    def by_query(self, queries: dict[str, str]) -> dict[str, list[str]]:
        raise NotImplementedError

    def write(self) -> None:
        queries = self.topics.queries()
        variants = self.by_query(queries)
        pairs = [(at, text) for at, name in enumerate(queries) for text in variants.get(name, [])]
        texts = {str(row): text for row, (_, text) in enumerate(pairs)}
        write_json(self.path, {"queries": texts, "owners": [owner for owner, _ in pairs]})


class ImportVariants(Variants):
    rule = "import_variants"
    given: UserFile

    def by_query(self, queries: dict[str, str]) -> dict[str, list[str]]:
        return read_variants_of(Path(self.given), queries)


class MakeVariants(Variants):
    rule = "make_variants"
    corpus: CorpusJob
    count: int
    seed: int

    def resources(self) -> Resources:
        return Resources(mem_mb=8000, minutes=90)

    def by_query(self, queries: dict[str, str]) -> dict[str, list[str]]:
        from pdqpp.collections.corpus import whole_texts
        from pdqpp.text.variants import make_variants, train_neighbours

        # Documents are dealt to shards in turn, so one shard is a fair sample.
        sample = whole_texts(self.corpus.open().shard_table(0)[:_TRAINING_DOCUMENTS])
        return make_variants(queries, train_neighbours(sample.to_pylist(), self.seed), self.count)
