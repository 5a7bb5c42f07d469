"""Ranked lists, and their TREC run files."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pdqpp import limits
from pdqpp.errors import InputError, at_line
from pdqpp.storage import atomic

_LAYOUTS = (
    "query _ document rank score _",
    "query _ document rank score",
    "query document rank score",
    "query document score",
)
_FAISS_PADDING = 3.4e38  # from here on, a score is that of a hit that does not exist
_SAY_DISTANCES = "If smaller is better, say so with --distances (in a config, `distances: true`)"


@dataclass(frozen=True)
class Ranking:
    """One query's results, best first: by score, then by id, both descending, as in trec_eval."""

    doc_ids: list[str]
    scores: np.ndarray

    def top(self, depth: int) -> "Ranking":
        return Ranking(self.doc_ids[:depth], self.scores[:depth])


Run = Mapping[str, Ranking]
NO_RESULTS = Ranking([], np.empty(0))


def rank(doc_ids: list[str], scores: np.ndarray) -> Ranking:
    """Put results in run order."""
    if np.all(scores[1:] < scores[:-1]):
        return Ranking(doc_ids, scores)
    order = np.argsort(-scores, kind="stable")
    ids, scores = np.array(doc_ids, object)[order], scores[order]
    # Comparing ids is slow, so only the tied results are sorted again.
    equal = scores[1:] == scores[:-1]
    tied = np.append(equal, False) | np.append(False, equal)
    ids[tied] = ids[tied][np.lexsort((ids[tied], scores[tied]))[::-1]]
    return Ranking(ids.tolist(), scores)


def without_self_hits(run: Run, own: Mapping[str, str]) -> Run:
    """`own` has, for some queries, the document that is the query itself."""
    kept = dict(run)
    for query_id in run.keys() & own.keys():
        ranking = run[query_id]
        others = [at for at, doc_id in enumerate(ranking.doc_ids) if doc_id != own[query_id]]
        kept[query_id] = Ranking([ranking.doc_ids[at] for at in others], ranking.scores[others])
    return kept


def read_run(path: Path, distances: bool = False) -> Run:
    """Read a run. With `distances`, smaller values are better and become negative scores."""
    (pieces, has_ranks), run = _read_pieces(path, distances), {}
    rises = falls = 0
    for query_id in list(pieces):
        ids, scores, ranks, lines = map(np.concatenate, zip(*pieces.pop(query_id), strict=True))
        doc_ids, scores = ids.tolist(), -scores if distances else scores
        if not query_id or "" in doc_ids:
            raise at_line(path, lines[doc_ids.index("") if query_id else 0], "an id is empty")
        if (again := first_repeat(doc_ids)) is not None:
            cause = f"document {doc_ids[again]!r} occurs twice for query {query_id!r}"
            raise at_line(path, lines[again], cause)
        steps = _steps(scores, ranks)
        rises, falls = rises + int((steps > 0).sum()), falls + int((steps < 0).sum())
        run[query_id] = rank(doc_ids, scores)
    # A reranker may leave the old ranks, and lines may be in any order. Neither mostly rises.
    if rises > falls * (2 if has_ranks else 20):
        raise InputError(_wrong_direction(path, distances))
    return run


def _read_pieces(path: Path, distances: bool) -> tuple[dict[str, list[list[np.ndarray]]], bool]:
    """For each query, the ids, scores, ranks and lines that each block of the file has of it.

    Without a column of ranks, which the second value tells, the lines stand for them.
    """
    from pdqpp.formats.columns import read_blocks  # late, since it loads Arrow

    pieces, depths = defaultdict(list), Counter[str]()
    for block in read_blocks(path, _LAYOUTS):
        scores = block.numbers("score")
        ranks = block.numbers("rank") if "rank" in block.columns else block.lines
        for name, values in (("score", scores), ("rank", ranks)):
            if (bad := np.flatnonzero(~np.isfinite(values))).size:
                cause = f"the {name} {block.texts(name)[bad[0]]!r} is not a finite number"
                raise at_line(path, block.lines[bad[0]], cause)
        if block.headings.get("score") == "distance" and not distances:
            raise InputError(f"{path} has a column of distances. {_SAY_DISTANCES}")
        if not block.headings and (bad := np.flatnonzero(ranks % 1)).size:
            cause = f"the rank {ranks[bad[0]]} is not whole. Add a header that names the columns"
            raise at_line(path, block.lines[bad[0]], cause)
        columns = np.array(block.texts("document"), object), scores, ranks, block.lines
        is_real = np.abs(scores) < _FAISS_PADDING
        for query_id, listed in block.groups("query"):
            rows = listed[is_real[listed]]
            if len(rows) > (room := limits.DEPTH - depths[query_id]):
                cause = f"query {query_id!r} has more than {limits.DEPTH:,} results"
                raise at_line(path, block.lines[rows[room]], cause)
            depths[query_id] += len(rows)
            pieces[query_id].append([column[rows] for column in columns])
    return pieces, "rank" in block.columns


def first_repeat(ids: list[str]) -> int | None:
    """The position of the first id that was seen before."""
    if len(set(ids)) == len(ids):
        return None
    first: dict[str, int] = {}
    return next(at for at, name in enumerate(ids) if first.setdefault(name, at) != at)


def _steps(scores: np.ndarray, ranks: np.ndarray) -> np.ndarray:
    """How scores move down the ranks. Equal ranks say nothing about that."""
    order = np.argsort(ranks, kind="stable")
    return np.diff(scores[order])[np.diff(ranks[order]) > 0]


def _wrong_direction(path: Path, distances: bool) -> str:
    if distances:
        return f"{path} was said to hold distances, but its values fall down the ranking"
    cause = "scores rise down the ranking, so they look like distances or ranks"
    return f"{path}: {cause}. {_SAY_DISTANCES}"


def write_run(path: Path, run: Run, tag: str) -> None:
    """Write a TREC run whose scores read back exactly."""
    with atomic(path) as draft, draft.open("w", encoding="utf-8") as file:
        for query_id, ranking in run.items():
            results = enumerate(zip(ranking.doc_ids, ranking.scores.tolist(), strict=True), 1)
            file.writelines(
                f"{query_id} Q0 {doc_id} {place} {score!r} {tag}\n"
                for place, (doc_id, score) in results
            )
