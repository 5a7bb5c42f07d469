"""Texts to one vector per token, for ColBERT."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sentence_transformers import MultiVectorEncoder

from pdqpp.errors import InputError
from pdqpp.retrieval.encoder import load_model
from pdqpp.retrieval.maxsim import TokenVectors
from pdqpp.retrieval.models import is_late_interaction
from pdqpp.retrieval.settings import EncoderSettings
from pdqpp.retrieval.speedups import multiply_with_onednn


class TokenEncoder:
    def __init__(self, folder: str, settings: EncoderSettings, device: str | None = None) -> None:
        if not is_late_interaction(Path(folder)):
            # The library would go on with a projection of random numbers.
            raise InputError(f"the model in {folder} is not a ColBERT checkpoint")
        self.settings = settings
        self.model = load_model(folder, settings, device, MultiVectorEncoder)
        expansion = self.model[0].query_expansion
        if settings.task == "query" and settings.length and expansion:
            self.model[0].query_expansion = {**expansion, "length": settings.length}
        self.on_cpu = self.model.device.type == "cpu"
        if self.on_cpu:
            multiply_with_onednn(self.model)

    def encode(self, texts: Sequence[str]) -> TokenVectors:
        is_query = self.settings.task == "query"
        encode = self.model.encode_query if is_query else self.model.encode_document
        size = (32 if is_query else 8) if self.on_cpu else 128
        each = encode(list(texts), prompt=self.settings.prefix, batch_size=size)
        encoded = TokenVectors.of([vectors.float().cpu().numpy() for vectors in each])
        if not np.isfinite(encoded.vectors).all():
            raise InputError(
                f"the model gives NaN or infinite vectors in {self.settings.precision}"
            )
        return encoded
