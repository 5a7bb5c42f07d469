"""A cross-encoder that scores pairs of a query and a document."""

from collections.abc import Iterable, Sequence

import numpy as np
from sentence_transformers import CrossEncoder

from pdqpp.errors import InputError
from pdqpp.retrieval.batching import Batcher, Features, Progress, on_host, progress_bar
from pdqpp.retrieval.loading import load_model, random_weights
from pdqpp.retrieval.models import fetch_model


class Reranker(Batcher):
    """`model` is a name on the hub, or a folder."""

    def __init__(
        self,
        model: str = "cross-encoder/ms-marco-MiniLM-L6-v2",
        max_length: int = 256,
        device: str | None = None,
        threads: int | None = None,
        batch_tokens: int | None = None,
    ) -> None:
        folder = fetch_model(model).folder
        loaded = load_model(CrossEncoder, folder, device, max_length=max_length)
        if random_weights(loaded) or loaded.num_labels != 1:  # a plain encoder loads too
            raise InputError(f"{model} is not a cross-encoder that was trained to give one score")
        super().__init__(loaded, ("a", "b"), threads, batch_tokens)

    def __call__(
        self, pairs: Sequence[tuple[str, str]], progress: Progress | None = None
    ) -> np.ndarray:
        """The logit of each pair."""
        return np.array(self.outputs(pairs, progress), np.float64).ravel()

    def of_each(self, asked: Sequence[Sequence[tuple[str, str]]]) -> list[np.ndarray]:
        """For many queries in one pass, which finds more pairs of like length."""
        pairs = [pair for some in asked for pair in some]
        with progress_bar("reranking", len(pairs), "pair") as bar:
            logits = self(pairs, bar.update)
        return np.split(logits, np.cumsum(list(map(len, asked)))[:-1])

    def _tokenise(self, texts: list[tuple[str, str]]) -> Features:
        return self.model.preprocess(texts)

    def _forward(self, features: Features) -> Iterable[np.ndarray]:
        return on_host(self.model(features)["scores"].reshape(-1, 1))
