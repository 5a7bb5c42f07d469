"""A cross-encoder that scores pairs of a query and a document."""

from collections.abc import Sequence

import numpy as np
import torch
import transformers
from sentence_transformers import CrossEncoder

from pdqpp.errors import InputError, first_line
from pdqpp.retrieval.models import fetch_model
from pdqpp.retrieval.speedups import multiply_with_onednn

_BATCH = {"cpu": 4, "gpu": 128}  # pairs; on a CPU, what stays in one core's cache


class Reranker:
    """`model` is a name on the hub, or a folder."""

    def __init__(
        self,
        model: str = "cross-encoder/ms-marco-MiniLM-L6-v2",
        max_length: int = 256,
        device: str | None = None,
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
        self.on_cpu = self.model.device.type == "cpu"
        if self.on_cpu:
            multiply_with_onednn(self.model)

    def __call__(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        """The logit of each pair. sentence-transformers batches pairs of like length."""
        logits = self.model.predict(
            list(pairs),
            batch_size=_BATCH["cpu" if self.on_cpu else "gpu"],
            activation_fn=torch.nn.Identity(),
            show_progress_bar=False,
        )
        return np.asarray(logits, np.float64)

    def of_each(self, asked: Sequence[Sequence[tuple[str, str]]]) -> list[np.ndarray]:
        """For many queries in one pass, which finds more pairs of like length."""
        logits = self([pair for pairs in asked for pair in pairs])
        return np.split(logits, np.cumsum([len(pairs) for pairs in asked])[:-1])
