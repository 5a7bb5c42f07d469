"""A collection's judged queries."""

import random
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from pdqpp.errors import InputError
from pdqpp.formats.qrels import Qrels
from pdqpp.formats.texts import encodable
from pdqpp.storage import read_json, write_json
from pdqpp.text.words import words


@dataclass(frozen=True)
class Topics:
    queries: dict[str, str]  # judged queries only, in their source order
    qrels: Qrels
    unjudged_queries: int = 0
    judged_without_text: int = 0
    self_hits: dict[str, str] = field(default_factory=dict)  # query → a document it must not find

    @classmethod
    def join(cls, queries: dict[str, str], qrels: Qrels, grades: Mapping[int, int]) -> Self:
        """Keep what both sides know. `grades` renames grades; others stay as they are."""
        judged = {name: encodable(text) for name, text in queries.items() if name in qrels}
        if not judged:
            raise InputError(
                f"no query has judgments: query ids look like {next(iter(queries), None)!r}, "
                f"and those in the qrels like {next(iter(qrels), None)!r}"
            )
        regraded = {
            query_id: {doc: grades.get(grade, grade) for doc, grade in qrels[query_id].items()}
            for query_id in judged
        }
        return cls(judged, regraded, len(queries) - len(judged), len(qrels) - len(judged))

    def overlap(self, other: Self) -> list[str]:
        """The queries that `other` asks too, whatever their ids, case and punctuation."""
        asked = {tuple(words(text)) for text in other.queries.values()}
        return [query_id for query_id, text in self.queries.items() if tuple(words(text)) in asked]

    def require_apart_from(self, training: Self, name: str) -> None:
        if shared := self.overlap(training):
            raise InputError(
                f"{len(shared)} of its queries are also training queries, such as "
                f"{self.queries[shared[0]]!r}. Give the training collection `without: [{name}]`"
            )

    def without(self, others: Iterable[Self]) -> Self:
        return self.only(self.queries.keys() - {q for other in others for q in self.overlap(other)})

    def sampled(self, count: int | None) -> Self:
        """Always the same ones."""
        if count is None or count >= len(self.queries):
            return self
        return self.only(set(random.Random(0).sample(list(self.queries), count)))

    def with_self_hits(self, query_ids: Iterable[str]) -> Self:
        return replace(self, self_hits={query_id: query_id for query_id in query_ids})

    def counts(self) -> dict[str, int]:
        counts = {
            "queries without judgments, dropped": self.unjudged_queries,
            "judged queries without a text, dropped": self.judged_without_text,
        }
        if self.self_hits:
            counts["queries that may not retrieve themselves"] = len(self.self_hits)
        return counts

    def only(self, query_ids: Set[str]) -> Self:
        queries = {
            query_id: text for query_id, text in self.queries.items() if query_id in query_ids
        }
        return replace(self, queries=queries, qrels={q: self.qrels[q] for q in queries})

    def save(self, path: Path) -> None:
        write_json(path, vars(self))

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(**read_json(path))
