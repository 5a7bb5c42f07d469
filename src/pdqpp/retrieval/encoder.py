"""Texts to vectors. sentence-transformers loads the model; the batching is ours."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from sentence_transformers import SentenceTransformer

from pdqpp.errors import InputError, first_line
from pdqpp.retrieval.batching import Batcher, Features
from pdqpp.retrieval.models import is_late_interaction
from pdqpp.retrieval.settings import EncoderSettings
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
        model = load_model(folder, settings, device)
        self.prefix = settings.prefix
        if self.prefix is None:
            names = ["query"] if settings.task == "query" else ["document", "passage", "corpus"]
            prompts = map(model.prompts.get, [*names, model.default_prompt_name])
            self.prefix = next(filter(None, prompts), "")
        skip_unpooled_tokens(model)
        super().__init__(model, "a", threads, batch_tokens)

    def _tokenise(self, texts: list[str]) -> Features:
        return self.model.preprocess(texts, prompt=self.prefix, task=self.settings.task)

    def _forward(self, features: Features) -> torch.Tensor:
        output = self.model(features, task=self.settings.task)["sentence_embedding"]
        vectors = output[:, : self.model.truncate_dim].float()
        return torch.nn.functional.normalize(vectors) if self.settings.normalize else vectors


def load_model(
    folder: str, settings: EncoderSettings, device: str | None, kind: Any = SentenceTransformer
) -> Any:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        model = kind(
            folder,
            device=device,
            local_files_only=True,
            trust_remote_code=settings.trust_remote_code,
            model_kwargs={"dtype": getattr(torch, settings.precision)},
        )
    except Exception as error:  # loaders fail with many unrelated types
        raise InputError(f"cannot load the model in {folder}: {first_line(error)}") from error
    model.to(getattr(torch, settings.precision)).eval()
    transformer = getattr(model[0], "auto_model", None)
    if transformer is None:
        raise InputError(f"the model in {folder} does not start with a transformer")
    # transformers marks what it read from the checkpoint, and fills the rest with random numbers.
    random = [
        name
        for name, weight in transformer.named_parameters()
        if not getattr(weight, "_is_hf_initialized", False) and not name.startswith("pooler.")
    ]
    if random:
        raise InputError(f"the model in {folder} lacks {len(random)} weights, such as {random[0]}")
    if len(model.tokenizer) <= len(model.tokenizer.all_special_tokens):
        raise InputError(f"the model in {folder} has no vocabulary")
    if settings.length:
        padding = getattr(getattr(transformer, "embeddings", None), "padding_idx", -1)
        most = getattr(transformer.config, "max_position_embeddings", np.inf) - padding - 1
        if settings.length > most:
            raise InputError(f"the model in {folder} reads {most} tokens, not {settings.length}")
        model.max_seq_length = settings.length
        setattr(model[0], f"{settings.task}_length", settings.length)
    return model
