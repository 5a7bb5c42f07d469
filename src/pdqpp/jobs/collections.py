"""Reading collections into the cache."""

import random
from pathlib import Path
from typing import Any

from pdqpp.collections import corpus as corpora
from pdqpp.collections.source import open_source
from pdqpp.collections.topics import Topics
from pdqpp.errors import InputError, within
from pdqpp.retrieval.models import ModelFiles, may_want_cosine
from pdqpp.storage import read_json, write_json


def export_corpus(spec: dict[str, Any], shards: int, out: Path) -> None:
    corpora.export_corpus(open_source(spec).documents, out, shards)


def export_topics(spec: dict[str, Any], without: list[Path], out: Path) -> None:
    source = open_source(spec)
    queries, qrels = source.queries(), source.qrels()
    with within(str(spec.get("path") or spec.get("qrels") or spec.get("ir_datasets"))):
        topics = Topics.join(queries, qrels, spec.get("grades", {}))
    shared = {query_id for other in without for query_id in topics.overlap(Topics.load(other))}
    kept = [query_id for query_id in topics.queries if query_id not in shared]
    if spec.get("sample", len(kept)) < len(kept):
        kept = random.Random(0).sample(kept, spec["sample"])
    topics.only(set(kept)).save(out)


def check(name: str, files: dict[str, str], models: dict[str, str], out: Path) -> None:
    """Find what would spoil a study, ahead of its long jobs, and count what was dropped.

    `models` are those of the retrievers that leave `normalize` unsaid.
    """
    for retriever, file in models.items():
        model = ModelFiles(**read_json(Path(file)))
        if may_want_cosine(model):
            raise InputError(
                f"retriever {retriever!r}: {model.name} neither normalises its vectors nor asks "
                "for inner products. Give it `normalize: true` if the model is meant for "
                "cosine, as most such models are, or else `normalize: false`"
            )
    judged = Topics.load(Path(files["topics"]))
    counts = {
        "queries without judgments, dropped": judged.unjudged_queries,
        "judged queries without a text, dropped": judged.judged_without_text,
    }
    if "training" in files and (shared := judged.overlap(Topics.load(Path(files["training"])))):
        raise InputError(
            f"collection {name!r}: {len(shared)} of its queries are also training queries, such as "
            f"{judged.queries[shared[0]]!r}. Give the training collection `without: [{name}]`"
        )
    if "corpus" in files:
        documents = corpora.Corpus(Path(files["corpus"]))
        doc_ids = list({doc: None for grades in judged.qrels.values() for doc in grades})
        absent = int((documents.numbers_of(doc_ids) < 0).sum())
        if absent == len(doc_ids):
            raise InputError(
                f"collection {name!r}: no judged document is in the corpus. Its ids look like "
                f"{documents.ids[0].as_py()!r}, and those in the qrels like {doc_ids[0]!r}"
            )
        counts["judged documents not in the corpus"] = absent
        counts["empty documents"] = documents.empty_documents
    write_json(out, counts)
