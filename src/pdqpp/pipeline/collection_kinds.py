"""The kinds of collection that a config can name, and the reader of each."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar, Literal

from pdqpp import limits
from pdqpp.collections.demo import ScipyReference
from pdqpp.collections.files import DocumentFiles, QueryFiles, in_beir_folder
from pdqpp.collections.irdatasets import IrDataset
from pdqpp.collections.pooled import PooledQuestions
from pdqpp.collections.source import Source
from pdqpp.digests import UserFile
from pdqpp.errors import InputError
from pdqpp.formats.lines import plain_suffix
from pdqpp.pipeline.job import Site
from pdqpp.pipeline.settings import Count, Kind, Settings, Several, Text, Whole, key

_TEXT_FILES = ("docs", "queries", "added")


class CollectionKind(Kind):
    noun: ClassVar[str] = "collection"

    relevant_from: Count = key(1, "the lowest grade that binary metrics such as AP count")
    grades: dict[int, Whole] = key({}, "renames grades, as in `{1: 4, -1: 0}`")
    drop_self_hits: bool | None = key(
        None, "drops a result whose id is its query's; by default, where it is the query itself"
    )
    depth: Count | None = key(None, "overrides the general `depth`", le=limits.DEPTH)
    sample: Count | None = key(None, "keeps this many queries, always the same ones")
    shards: Count | None = key(
        None, "jobs per corpus; by default one per 250,000 documents", le=500
    )
    variants: Text | None = key(None, "a file of other wordings, with a query id on each line")
    added: Text | None = key(None, "a file of documents that the robustness study adds")
    encoding: Literal["utf-8-sig", "latin-1", "cp1252", "utf-16"] = key(
        "utf-8-sig", "of TREC or delimited files of documents and queries"
    )
    train: Text | None = key(None, "the collection that BERTQPP trains on")
    without: Several[Text] = key([], "collections whose queries to leave out, compared by text")

    @classmethod
    def idle_keys(cls, entry: Mapping[str, Any]) -> dict[str, str]:
        suffixes = {plain_suffix(Path(str(entry[name]))) for name in _TEXT_FILES if name in entry}
        if suffixes <= {".json", ".jsonl"} and entry.get("encoding") != "utf-8-sig":
            return {"encoding": "without a TREC or delimited file of texts: JSON is always UTF-8"}
        return {}

    @property
    def has_query_texts(self) -> bool:
        return True

    def documents(self, site: Site) -> Source | None:
        """The reader of the corpus. It holds nothing that concerns only the queries."""
        return self.judged_queries(site)

    def judged_queries(self, site: Site) -> Source:
        raise NotImplementedError

    def self_hits(self) -> Literal["all", "copies", "none"]:
        """Which results with their query's id are dropped. Copies have the query's text too."""
        return "all" if self.drop_self_hits else "none"


class FileCollection(CollectionKind):
    """A collection of files."""

    path: Text | None = key(None, "a BEIR folder, gzipped or not")
    split: Text = key("test", "picks `qrels/<split>.tsv` in that folder")
    docs: Text | None = key(None, "a file or folder of documents, alone or in place of `path`'s")
    queries: Text | None = key(None, "a file or folder of queries, likewise")
    qrels: Text | None = key(None, "a file of judgments, likewise")
    query_field: Text | None = key(None, "the field of the queries to ask, such as `description`")

    @classmethod
    def idle_keys(cls, entry: Mapping[str, Any]) -> dict[str, str]:
        idle = super().idle_keys(entry)
        if "path" not in entry or entry.keys() >= {"queries", "qrels"}:
            idle["split"] = "unless the queries or the qrels come from a `path`"
        if not entry.keys() & {"path", "queries"}:
            idle["query_field"] = "without `queries`"
        return idle

    @property
    def has_query_texts(self) -> bool:
        return bool(self.path or self.queries)

    def documents(self, site: Site) -> Source | None:
        docs = self._located("docs", site)
        return DocumentFiles(docs, self.encoding) if docs else None

    def judged_queries(self, site: Site) -> Source:
        queries, qrels = self._located("queries", site), self._located("qrels", site)
        if qrels is None:
            raise InputError("give `qrels`, or a BEIR folder as `path`")
        return QueryFiles(qrels, queries, self.encoding, self.query_field)

    def self_hits(self) -> Literal["all", "copies", "none"]:
        if self.drop_self_hits is None and self.has_query_texts and (self.path or self.docs):
            return "copies"
        return super().self_hits()

    def _located(self, part: str, site: Site) -> UserFile | None:
        if named := getattr(self, part):
            return site.user_file(named)
        if self.path:
            return site.user_file(in_beir_folder(Path(self.path).expanduser(), part, self.split))
        return None


class CatalogueCollection(CollectionKind):
    tag: ClassVar[str] = "ir_datasets"

    ir_datasets: Text = key(..., "the id of a dataset")
    query_field: Text | None = key(None, "the field to ask, where queries have several")

    def documents(self, site: Site) -> Source:
        return IrDataset(IrDataset(self.ir_datasets).corpus_id())

    def judged_queries(self, site: Site) -> Source:
        return IrDataset(self.ir_datasets, self.query_field)

    def self_hits(self) -> Literal["all", "copies", "none"]:
        asks_documents = self.ir_datasets.startswith(("beir/arguana", "beir/quora"))
        return "all" if self.drop_self_hits is None and asks_documents else super().self_hits()


class QuestionCollection(CollectionKind):
    tag: ClassVar[str] = "qa_file"

    qa_file: Text = key(..., "a question-answering set, whose passages become the corpus")
    qa_sample: Count | None = key(None, "keeps this many questions, and only their passages")

    def judged_queries(self, site: Site) -> Source:
        return PooledQuestions(site.user_file(self.qa_file), self.qa_sample)


class DemoSize(Settings):
    docs: Count = key(600, "documents of the demo")
    queries: Count = key(120, "its queries, at most")


class DemoCollection(CollectionKind):
    tag: ClassVar[str] = "scipy_api"

    scipy_api: DemoSize

    def judged_queries(self, site: Site) -> Source:
        return ScipyReference(self.scipy_api.docs, self.scipy_api.queries)
