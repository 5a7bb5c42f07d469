"""Texts to vectors. sentence-transformers loads the model; the batching is ours."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from sentence_transformers import SentenceTransformer
from torch.nn.functional import normalize

from pdqpp.errors import InputError
from pdqpp.retrieval.batching import Batcher, Features, Progress, on_host, progress_bar
from pdqpp.retrieval.loading import load_encoder, prefix_of
from pdqpp.retrieval.models import is_late_interaction
from pdqpp.retrieval.settings import EncoderSettings
from pdqpp.retrieval.shards import write_shard
from pdqpp.retrieval.speedups import skip_unpooled_tokens


class Encoder(Batcher):
    def __init__(
        self,
        folder: str,
        settings: EncoderSettings,
        threads: int | None = None,
        batch_tokens: int | None = None,
        device: str | None = None,
    ) -> None:
        self.settings = settings
        if is_late_interaction(Path(folder)):
            raise InputError(f"the model in {folder} is a ColBERT: give it `scoring: maxsim`")
        model = load_encoder(SentenceTransformer, folder, settings, device)
        self.prefix = prefix_of(model, settings)
        skip_unpooled_tokens(model)
        super().__init__(model, "a", threads, batch_tokens)

    def encode(self, texts: Sequence[str], progress: Progress | None = None) -> np.ndarray:
        """One float32 row per text."""
        return np.array(self.outputs(texts, progress), np.float32).reshape(-1, self.dimension)

    def fill(
        self,
        shard: Path,
        count: int,
        texts_between: Callable[[int, int], list[str]],
        origin: dict[str, Any],
        title: str,
        known: np.ndarray | None = None,
    ) -> None:
        """Encode into a shard, with a progress bar. `known` are the vectors of the first texts."""
        known = np.empty((0, self.dimension), np.float32) if known is None else known
        with progress_bar(title, count) as bar:

            def vectors_between(start: int, stop: int) -> np.ndarray:
                fresh = min(stop, max(start, len(known)))
                if bar.n < fresh:  # count the finished rows, but not towards the speed
                    bar.n = bar.initial = fresh
                encoded = self.encode(texts_between(fresh, stop), bar.update)
                return np.concatenate([known[start:stop], encoded])

            write_shard(shard, (count, self.dimension), origin, vectors_between)

    def _tokenise(self, texts: list[str]) -> Features:
        return self.model.preprocess(texts, prompt=self.prefix, task=self.settings.task)

    def _forward(self, features: Features) -> Iterable[np.ndarray]:
        output = self.model(features, task=self.settings.task)["sentence_embedding"]
        vectors = output[:, : self.model.truncate_dim].float()
        return on_host(normalize(vectors) if self.settings.normalize else vectors)
