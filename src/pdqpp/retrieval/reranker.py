"""A cross-encoder that scores pairs of a query and a document."""

from collections.abc import Sequence

import numpy as np
import torch
import transformers
from sentence_transformers import CrossEncoder
from tqdm import tqdm

from pdqpp.errors import InputError, first_line
from pdqpp.retrieval.batching import Batcher, Features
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
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        folder = fetch_model(model).folder
        try:
            self.model = CrossEncoder(
                folder,
                device=device,
                max_length=max_length,
                local_files_only=True,
                model_kwargs={"dtype": torch.float32},
            )
        except Exception as error:  # loaders fail with many unrelated types
            raise InputError(f"cannot load the reranker {model}: {first_line(error)}") from error
        # A plain encoder loads too, with a head of random numbers.
        read = (getattr(w, "_is_hf_initialized", False) for w in self.model.parameters())
        if not all(read) or self.model.num_labels != 1:
            raise InputError(f"{model} is not a cross-encoder that was trained to give one score")
        super().__init__(self.model, ("a", "b"), threads, batch_tokens)

    def __call__(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        """The logit of each pair."""
        return self.encode(pairs)[:, 0].astype(np.float64)

    def of_each(self, asked: Sequence[Sequence[tuple[str, str]]]) -> list[np.ndarray]:
        """For many queries in one pass, which finds more pairs of like length."""
        pairs = [pair for some in asked for pair in some]
        with tqdm(total=len(pairs), desc="reranking", unit="pair", mininterval=2, delay=2) as bar:
            logits = self.encode(pairs, bar.update)[:, 0].astype(np.float64)
        return np.split(logits, np.cumsum(list(map(len, asked)))[:-1])

    def _tokenise(self, texts: list[tuple[str, str]]) -> Features:
        return self.model.preprocess(texts)

    def _forward(self, features: Features) -> torch.Tensor:
        return self.model(features)["scores"].reshape(-1, 1)
