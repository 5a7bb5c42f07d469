"""A collection's judged queries."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, replace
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

    @classmethod
    def join(cls, queries: dict[str, str], qrels: Qrels, grades: Mapping[str, int]) -> Self:
        """Keep what both sides know. `grades` renames grades; others stay as they are."""
        judged = {name: encodable(text) for name, text in queries.items() if name in qrels}
        if not judged:
            raise InputError(
                f"no query has judgments: query ids look like {next(iter(queries), None)!r}, "
                f"and those in the qrels like {next(iter(qrels), None)!r}"
            )
        regraded = {
            query_id: {doc: grades.get(str(grade), grade) for doc, grade in qrels[query_id].items()}
            for query_id in judged
        }
        return cls(judged, regraded, len(queries) - len(judged), len(qrels) - len(judged))

    def overlap(self, other: Self) -> list[str]:
        """The queries that `other` asks too, whatever their ids, case and punctuation."""
        asked = {tuple(words(text)) for text in other.queries.values()}
        return [query_id for query_id, text in self.queries.items() if tuple(words(text)) in asked]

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
