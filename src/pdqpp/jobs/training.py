"""Training a supervised predictor on a retriever's run for the training queries."""

from pathlib import Path
from typing import Any

import numpy as np
import torch

from pdqpp.collections.corpus import Corpus
from pdqpp.collections.topics import Topics
from pdqpp.jobs.outcomes import read_truth
from pdqpp.retrieval.models import ModelFiles
from pdqpp.retrieval.pool import Pool
from pdqpp.storage import read_json
from pdqpp.training.bertqpp import PairScorer


def train(files: dict[str, str], kind: str, settings: dict[str, Any], out: Path) -> None:
    pool, corpus = Pool.load(Path(files["pool"])), Corpus(Path(files["corpus"]))
    queries = Topics.load(Path(files["topics"])).queries
    truth = read_truth(files["effectiveness"])
    answered = [query_id for query_id in pool.query_ids if len(pool.rows_of(query_id))]
    top = np.array([pool.rows_of(query_id)[0] for query_id in answered])
    documents = corpus.texts_of(corpus.require([pool.doc_ids[row] for row in top]))
    examples = [(queries[q], text, truth[q]) for q, text in zip(answered, documents, strict=True)]

    torch.manual_seed(settings["seed"])  # the new head, dropout and the order of examples
    base = ModelFiles(**read_json(Path(files["model"]))).present()
    scorer = PairScorer(kind, base, settings["max_length"])
    scorer.fit(examples, settings["epochs"], settings["batch_size"], settings["learning_rate"])
    scorer.save(out)
