"""Ranked lists, and their TREC run files."""

import math
from array import array
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pdqpp import limits
from pdqpp.errors import InputError
from pdqpp.formats.columns import read_columns
from pdqpp.storage import atomic

_LAYOUTS = (
    "query _ document rank score _",
    "query _ document rank score",
    "query document rank score",
    "query document score",
)


@dataclass(frozen=True)
class Ranking:
    """One query's results, best first: by score, then by id, both descending, as in trec_eval."""

    doc_ids: list[str]
    scores: np.ndarray


Run = Mapping[str, Ranking]
NO_RESULTS = Ranking([], np.empty(0))


def rank(doc_ids: list[str], scores: np.ndarray) -> Ranking:
    """Put results in run order."""
    if np.all(scores[1:] < scores[:-1]):
        return Ranking(doc_ids, scores)
    order = np.lexsort((np.array(doc_ids, dtype=object), scores))[::-1]
    return Ranking([doc_ids[at] for at in order.tolist()], scores[order])


def without_self_hits(run: Run) -> Run:
    """Drop the document whose id is the query's own."""
    kept = {}
    for query_id, ranking in run.items():
        others = [at for at, doc_id in enumerate(ranking.doc_ids) if doc_id != query_id]
        kept[query_id] = Ranking([ranking.doc_ids[at] for at in others], ranking.scores[others])
    return kept


def read_run(path: Path, distances: bool = False) -> Run:
    """Read a run. With `distances`, smaller values are better and become negative scores."""
    table = read_columns(path, _LAYOUTS)
    query_at, doc_at, score_at = (table.positions[n] for n in ("query", "document", "score"))
    rank_at = table.positions.get("rank")
    results: dict[str, tuple[list[str], array, array, array]] = {}
    current = None
    for line, fields in table.rows:
        if fields[query_at] != current:
            current = fields[query_at]
            if current not in results:
                results[current] = ([], array("d"), array("d"), array("q"))
            doc_ids, scores, ranks, lines = results[current]
        try:
            score = float(fields[score_at])
        except ValueError:
            score = math.nan
        if not math.isfinite(score):
            raise table.error(line, f"the score {fields[score_at]!r} is not a finite number")
        try:
            ranks.append(line if rank_at is None else float(fields[rank_at]))
        except ValueError:
            raise table.error(line, "the rank is not a number") from None
        if len(doc_ids) == limits.DEPTH:
            raise table.error(line, f"query {current!r} has more than {limits.DEPTH:,} results")
        doc_ids.append(fields[doc_at])
        scores.append(-score if distances else score)
        lines.append(line)
    if not results:
        raise InputError(f"{path} has no rows")

    run, trends = {}, set()
    for query_id, (doc_ids, scores, ranks, lines) in results.items():
        if not query_id or "" in doc_ids:
            raise table.error(lines[doc_ids.index("") if query_id else 0], "an id is empty")
        if (again := first_repeat(doc_ids)) is not None:
            raise table.error(
                lines[again], f"document {doc_ids[again]!r} occurs twice for query {query_id!r}"
            )
        trends.add(_trend(np.array(scores), np.array(ranks)))
        run[query_id] = rank(doc_ids, np.array(scores))
    if trends - {"flat"} == {"rising"}:
        raise InputError(_wrong_direction(path, distances))
    return run


def first_repeat(ids: list[str]) -> int | None:
    """The position of the first id that was seen before."""
    if len(set(ids)) == len(ids):
        return None
    first: dict[str, int] = {}
    return next(at for at, name in enumerate(ids) if first.setdefault(name, at) != at)


def _trend(scores: np.ndarray, ranks: np.ndarray) -> str:
    """How scores move down the ranks. Equal ranks say nothing about that."""
    order = np.argsort(ranks, kind="stable")
    steps = np.diff(scores[order])[np.diff(ranks[order]) > 0]
    if (steps < 0).any():
        return "falling"
    return "rising" if (steps > 0).any() else "flat"


def _wrong_direction(path: Path, distances: bool) -> str:
    if distances:
        return f"{path} was said to hold distances, but its values fall down the ranking"
    return (
        f"{path}: scores rise down the ranking, so they look like distances or ranks. If smaller "
        "is better, say so with --distances (in a config, `distances: true`)"
    )


def write_run(path: Path, run: Run, tag: str) -> None:
    """Write a TREC run whose scores read back exactly."""
    with atomic(path) as draft, draft.open("w", encoding="utf-8") as file:
        for query_id, ranking in run.items():
            results = enumerate(zip(ranking.doc_ids, ranking.scores.tolist(), strict=True), 1)
            file.writelines(
                f"{query_id} Q0 {doc_id} {place} {score!r} {tag}\n"
                for place, (doc_id, score) in results
            )
