"""`--reranker`"""

from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np

from pdqpp.predictors.opinions import Pair


def rerank_apart(model: str, asked: Sequence[Sequence[Pair]]) -> list[np.ndarray]:
    """In another process: this one may have loaded FAISS, whose OpenMP clashes with torch's."""
    with ProcessPoolExecutor(1, get_context("spawn")) as worker:
        return worker.submit(_rerank, model, asked).result()


def _rerank(model: str, asked: Sequence[Sequence[Pair]]) -> list[np.ndarray]:
    from pdqpp.retrieval.reranker import Reranker

    return Reranker(model).of_each(asked)
