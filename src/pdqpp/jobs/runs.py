"""Runs, and what is stored with them so that predictors never open the corpus."""

from pathlib import Path
from typing import Any

import numpy as np

from pdqpp.collections.corpus import Corpus
from pdqpp.collections.topics import Topics
from pdqpp.errors import InputError, within
from pdqpp.evaluation import effectiveness as metrics
from pdqpp.formats.release import read_released_predictions
from pdqpp.formats.runs import Ranking, read_run, without_self_hits, write_run
from pdqpp.retrieval import hits
from pdqpp.retrieval.index import Index
from pdqpp.retrieval.pool import Pool
from pdqpp.retrieval.probes import Found
from pdqpp.retrieval.shards import write_header
from pdqpp.storage import atomic, write_json
from pdqpp.studies.reductions import topic_and_number

Settings = dict[str, Any]
_COPIED_AT_ONCE = 65_536  # vectors


def write(search: Path, corpus: Path, tag: str, out: Path) -> None:
    found, documents = Found.load(search), Corpus(corpus)
    run = {}
    for query_id in found.place_of:
        numbers, scores = found.results(query_id)
        run[query_id] = Ranking(documents.ids_of(numbers), scores)
    write_run(out, run, tag)


def pool(files: dict[str, str], settings: Settings, out: Path, counts: Path) -> None:
    paths = {name: Path(file) for name, file in files.items()}
    pooled, unjudged = (
        (_searched(paths, settings), 0) if "search" in files else _given(paths, settings)
    )
    pooled.save(out)
    dropped = {
        "queries evaluated": len(pooled.query_ids),
        "queries in the run without judgments, dropped": unjudged,
        "judged queries without results, scored 0": int((np.diff(pooled.offsets) == 0).sum()),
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
    with atomic(out) as draft, draft.open("wb") as file:
        write_header(file, (len(numbers), len(source.centroid)))
        for start in range(0, len(numbers), _COPIED_AT_ONCE):
            file.write(source.vectors_of(numbers[start : start + _COPIED_AT_ONCE]).data)


def _searched(paths: dict[str, Path], settings: Settings) -> Pool:
    found, corpus = Found.load(paths["search"]), Corpus(paths["corpus"])
    query_ids, top = found.query_ids.tolist(), found.rankings
    if settings.get("drop_topic_hits"):  # the search knew a variation only by its own id
        own = corpus.numbers_of([topic_and_number(name)[0] for name in query_ids])
        top = hits.without(top, own, settings["depth"])
    if (top == hits.NO_HIT).all():
        raise InputError("no query has a result: none shares a term with the corpus")
    return Pool.of_hits(query_ids, top, corpus)


def _given(paths: dict[str, Path], settings: Settings) -> tuple[Pool, int]:
    """With the number of the run's queries that have no judgments."""
    run, qrels = read_run(paths["run"], settings["distances"]), Topics.load(paths["topics"]).qrels
    if settings["drop_self_hits"]:
        run = without_self_hits(run)
    with within(str(paths["run"])):
        query_ids = metrics.judged_queries(run, qrels)
    if "order" in paths:  # the splits of the authors' release follow this file's order of queries
        first = [q for q in read_released_predictions(paths["order"], "SD").query_ids if q in qrels]
        query_ids = list(dict.fromkeys(first + query_ids))
    return Pool.of(run, query_ids), len(run.keys() - qrels.keys())
