"""Texts to one vector per token, for ColBERT."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from sentence_transformers import MultiVectorEncoder
from torch.nn.functional import normalize

from pdqpp.errors import InputError
from pdqpp.retrieval.batching import Batcher, Features, on_host, progress_bar
from pdqpp.retrieval.loading import load_encoder, prefix_of
from pdqpp.retrieval.maxsim import TokenVectors
from pdqpp.retrieval.models import is_late_interaction
from pdqpp.retrieval.settings import EncoderSettings


class TokenEncoder(Batcher):
    def __init__(
        self,
        folder: str,
        settings: EncoderSettings,
        threads: int | None = None,
        batch_tokens: int | None = None,
        device: str | None = None,
    ) -> None:
        if not is_late_interaction(Path(folder)):
            # The library would go on with a projection of random numbers.
            raise InputError(f"the model in {folder} is not a ColBERT checkpoint")
        model = load_encoder(MultiVectorEncoder, folder, settings, device)
        self.task, self.prefix = settings.task, prefix_of(model, settings)
        if self.task == "query" and settings.length and (expansion := model[0].query_expansion):
            model[0].query_expansion = {**expansion, "length": settings.length}
        super().__init__(model, "a", threads, batch_tokens)

    def encode(self, texts: Sequence[str]) -> TokenVectors:
        with progress_bar(f"encoding each {self.task}'s tokens", len(texts)) as bar:
            return TokenVectors.of(self.outputs(texts, bar.update))

    def _tokenise(self, texts: list[str]) -> Features:
        return self.model.preprocess(texts, prompt=self.prefix, task=self.task)

    def _forward(self, features: Features) -> Iterable[np.ndarray]:
        output = self.model(features, task=self.task)
        tokens, scored = output["token_embeddings"], output["attention_mask"].bool().cpu().numpy()
        if self.model.truncate_dim:
            tokens = normalize(tokens[..., : self.model.truncate_dim], dim=-1)
        return [vectors[own] for vectors, own in zip(on_host(tokens), scored, strict=True)]
