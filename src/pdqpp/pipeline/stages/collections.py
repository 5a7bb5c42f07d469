"""Reading collections into the cache."""

import math
from dataclasses import field
from typing import TYPE_CHECKING, Literal, Self

from pdqpp.collections.source import Source
from pdqpp.collections.topics import Topics
from pdqpp.digests import digest
from pdqpp.errors import within
from pdqpp.pipeline.job import Reading, Site, StudyJob
from pdqpp.storage import read_json, write_json, write_text

if TYPE_CHECKING:
    from pdqpp.collections.corpus import Corpus

_SHARD_DOCUMENTS = 250_000


class CorpusJob(Reading):
    shelf, file = "corpora", "corpus.json"
    shards: int
    documents: int = field(compare=False, repr=False)  # an estimate, for requests to a cluster
    base: "CorpusJob | None" = None  # the corpus to which this one adds documents

    def export(self) -> None:
        raise NotImplementedError

    def run(self) -> None:
        self.export()
        corpus = self.open()
        ids = [self.site.content(self.folder / name) for name in ("ids.arrow", "numbers.npy")]
        write_json(self.folder / "contents.json", {"ids": ids, "texts": corpus.text_digests()})

    def open(self) -> "Corpus":
        from pdqpp.collections.corpus import Corpus

        return Corpus(self.path)

    def content(self) -> str:
        return self.site.content(self.folder / "contents.json")

    def text_digests(self) -> list[str]:
        """Of each shard. Vectors depend on these, and not on the ids."""
        return read_json(self.folder / "contents.json")["texts"]


class ExportCorpus(CorpusJob):
    rule = "export_corpus"
    source: Source

    @classmethod
    def of(cls, site: Site, source: Source, shards: int | None) -> Self:
        documents = source.estimated_documents()
        shards = shards or max(1, math.ceil(documents / _SHARD_DOCUMENTS))
        return cls(site=site, source=source, shards=shards, documents=documents)

    @property
    def label(self) -> str:
        return self.source.name

    def check_prerequisites(self) -> None:
        self.source.check_prerequisites()

    def export(self) -> None:
        from pdqpp.collections.corpus import export_corpus

        export_corpus(self.source.documents, self.path, self.shards)


class QueryTexts(Reading):
    """Texts to search for, under `queries` in a JSON file."""

    def write(self) -> None:
        raise NotImplementedError

    def run(self) -> None:
        self.write()
        write_text(self.folder / "texts.digest", digest(list(self.queries().values())))

    def queries(self) -> dict[str, str]:
        return read_json(self.path)["queries"]

    def text_digest(self) -> str:
        """Vectors depend on this, and not on the ids or the judgments."""
        return (self.folder / "texts.digest").read_text()


class TopicsJob(QueryTexts):
    shelf, file = "topics", "topics.json"

    def load(self) -> Topics:
        return Topics.load(self.path)


class ExportTopics(TopicsJob):
    rule = "export_topics"
    source: Source
    grades: dict[int, int]
    sample: int | None
    without: list[TopicsJob] = field(default_factory=list)
    self_hits: Literal["all", "copies", "none"] = "none"
    corpus: CorpusJob | None = None  # in which to look for copies of the queries

    @property
    def label(self) -> str:
        return self.source.name

    def write(self) -> None:
        queries, qrels = self.source.queries(), self.source.qrels()
        with within(self.label):
            topics = Topics.join(queries, qrels, self.grades)
        topics = topics.without([other.load() for other in self.without]).sampled(self.sample)
        if self.self_hits == "all":
            topics = topics.with_self_hits(topics.queries)
        elif self.corpus:
            topics = topics.with_self_hits(self.corpus.open().copies_among(topics.queries))
        topics.save(self.path)


class CheckCollection(StudyJob):
    """Find what would spoil a study, ahead of its long jobs, and count what was dropped."""

    rule, makes = "check_collection", ("work/{collection}/checked.json",)
    topics: TopicsJob
    corpus: CorpusJob | None
    training: TopicsJob | None

    def run(self) -> None:
        name, topics = self.where["collection"], self.topics.load()
        with within(f"collection {name!r}"):
            if self.training:
                topics.require_apart_from(self.training.load(), name)
            counts = topics.counts()
            if self.corpus:
                counts |= self.corpus.open().counts(topics.qrels)
        write_json(self.path, counts)
