"""Texts to vectors. sentence-transformers loads the model; the batching is ours."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from sentence_transformers import SentenceTransformer

from pdqpp.errors import InputError, first_line
from pdqpp.retrieval.models import is_late_interaction
from pdqpp.retrieval.settings import EncoderSettings
from pdqpp.retrieval.speedups import multiply_with_onednn, skip_unpooled_tokens

_BATCH_TOKENS = {"cpu": 1024, "gpu": 65_536}  # on a CPU, what stays in one core's cache
_TOKENISED_AT_ONCE = 1024

Features = Mapping[str, Any]


class Encoder:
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
        self.model = load_model(folder, settings, device)
        self.on_cpu = self.model.device.type == "cpu"
        self.batch_tokens = batch_tokens or _BATCH_TOKENS["cpu" if self.on_cpu else "gpu"]
        self.workers = (threads or os.cpu_count() or 1) if self.on_cpu else 1
        self.prefix = settings.prefix
        if self.prefix is None:
            names = ["query"] if settings.task == "query" else ["document", "passage", "corpus"]
            prompts = map(self.model.prompts.get, [*names, self.model.default_prompt_name])
            self.prefix = next(filter(None, prompts), "")
        skip_unpooled_tokens(self.model)
        if self.on_cpu:
            multiply_with_onednn(self.model)
        self.dimension = self._embed(self._tokenise(["a"])).shape[1]

    def encode(
        self, texts: Sequence[str], progress: Callable[[int], object] = lambda _: None
    ) -> np.ndarray:
        """One float32 row per text. `progress` is told the size of each finished batch."""
        vectors = np.empty((len(texts), self.dimension), np.float32)
        by_length = np.argsort([-len(text) for text in texts], kind="stable")

        def collect(batches: list[tuple[np.ndarray, Future[np.ndarray]]]) -> None:
            for rows, batch in batches:
                vectors[rows] = batch.result()
                progress(len(rows))

        # Single-threaded workers never wait for each other inside a layer, and their sums do not
        # depend on the number of cores. This thread tokenises the next texts meanwhile.
        threads = torch.get_num_threads()
        pool = ThreadPoolExecutor(self.workers, initializer=torch.set_num_threads, initargs=(1,))
        try:
            running: list[tuple[np.ndarray, Future[np.ndarray]]] = []
            for start in range(0, len(texts), _TOKENISED_AT_ONCE):
                rows = by_length[start : start + _TOKENISED_AT_ONCE]
                features = self._tokenise([texts[row] for row in rows])
                queued = [
                    (rows[batch], pool.submit(self._embed, _select(features, batch)))
                    for batch in self._batches(features)
                ]
                collect(running)
                running = queued
            collect(running)
        finally:
            pool.shutdown(cancel_futures=True)
            torch.set_num_threads(threads)
        if not np.isfinite(vectors).all():
            raise InputError(
                f"the model gives NaN or infinite vectors in {self.settings.precision}"
            )
        return vectors

    def _tokenise(self, texts: list[str]) -> Features:
        return self.model.preprocess(texts, prompt=self.prefix, task=self.settings.task)

    def _batches(self, features: Features) -> Iterator[np.ndarray]:
        """Rows of equal token length on a CPU. A GPU gains more from size than padding costs."""
        lengths = features["attention_mask"].sum(dim=1).numpy()
        order = np.argsort(-lengths, kind="stable")
        edges = np.flatnonzero(np.diff(lengths[order])) + 1
        for group in np.split(order, edges) if self.on_cpu else [order]:
            while len(group):
                size = max(1, self.batch_tokens // max(1, lengths[group[0]]))
                yield group[:size]
                group = group[size:]

    def _embed(self, features: Features) -> np.ndarray:
        size, length = features["attention_mask"].shape
        try:
            with torch.inference_mode():
                placed = {
                    name: value.to(self.model.device) if torch.is_tensor(value) else value
                    for name, value in features.items()
                }
                output = self.model(placed, task=self.settings.task)["sentence_embedding"]
                vectors = output[:, : self.model.truncate_dim].float()
                if self.settings.normalize:
                    vectors = torch.nn.functional.normalize(vectors)
                return vectors.cpu().numpy().copy()
        except torch.OutOfMemoryError:
            if size == 1:
                raise
        # Outside the handler, whose traceback would keep the failed batch's memory alive.
        self.batch_tokens = min(self.batch_tokens, size * length // 2)
        halves = np.array_split(np.arange(size), 2)
        return np.concatenate([self._embed(_select(features, half)) for half in halves])


def _select(features: Features, rows: np.ndarray) -> Features:
    """Some rows of a padded batch, less the columns that are padding in all of them."""
    used = features["attention_mask"][rows].any(dim=0)
    return {
        name: value[rows][:, used] if torch.is_tensor(value) else value
        for name, value in features.items()
    }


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
