"""Runs, and what is stored with them so that predictors never open the corpus."""

from pathlib import Path
from typing import Any

import numpy as np

from pdqpp.collections.corpus import Corpus
from pdqpp.collections.topics import Topics
from pdqpp.errors import within
from pdqpp.evaluation import effectiveness as metrics
from pdqpp.formats.release import read_released_predictions
from pdqpp.formats.runs import Ranking, read_run, without_self_hits, write_run
from pdqpp.retrieval.index import Index
from pdqpp.retrieval.pool import Pool
from pdqpp.retrieval.probes import Found
from pdqpp.storage import atomic, write_json

_COPIED_AT_ONCE = 65_536  # vectors


def write(search: Path, corpus: Path, tag: str, out: Path) -> None:
    found, documents = Found.load(search), Corpus(corpus)
    run = {}
    for query_id in found.place_of:
        numbers, scores = found.results(query_id)
        run[query_id] = Ranking(documents.ids_of(numbers), scores)
    write_run(out, run, tag)


def pool(
    run: Path, topics: Path, order: Path | None, settings: dict[str, Any], out: Path, counts: Path
) -> None:
    """`order` is a file of the authors' release: their splits follow its order of queries."""
    ranked, qrels = read_run(run, settings["distances"]), Topics.load(topics).qrels
    if settings["drop_self_hits"]:
        ranked = without_self_hits(ranked)
    with within(str(run)):
        query_ids = metrics.judged_queries(ranked, qrels)
    if order:
        first = [q for q in read_released_predictions(order, "SD").query_ids if q in qrels]
        query_ids = list(dict.fromkeys(first + query_ids))
    Pool.of(ranked, query_ids).save(out)
    dropped = {
        "queries evaluated": len(query_ids),
        "queries in the run without judgments, dropped": len(ranked.keys() - qrels.keys()),
        "judged queries without results, scored 0": len(qrels.keys() - ranked.keys()),
    }
    write_json(counts, dropped)


def effectiveness(pool: Path, topics: Path, metric: str, relevant_from: int, out: Path) -> None:
    """The target metric comes first. Figure 3 needs Judged@10."""
    run, qrels = Pool.load(pool).as_run(), Topics.load(topics).qrels
    values = {
        name: metrics.effectiveness(
            run, qrels, metrics.parse_metric(name, relevant_from), list(run)
        )
        for name in (metric, "Judged@10")
    }
    write_json(out, values)


def vectors(pool: Path, index: Path, corpus: Path, out: Path) -> None:
    source = Index(index, Corpus(corpus))
    numbers = source.corpus.numbers_of(Pool.load(pool).doc_ids)
    header = {"descr": "<f4", "fortran_order": False, "shape": (len(numbers), len(source.centroid))}
    with atomic(out) as draft, draft.open("wb") as file:
        np.lib.format.write_array_header_1_0(file, header)
        for start in range(0, len(numbers), _COPIED_AT_ONCE):
            file.write(source.vectors_of(numbers[start : start + _COPIED_AT_ONCE]).data)
