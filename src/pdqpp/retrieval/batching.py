"""Running a model over many texts, in batches that suit the hardware."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import numpy as np
import torch

from pdqpp.errors import InputError
from pdqpp.retrieval.speedups import multiply_with_onednn

_BATCH_TOKENS = {"cpu": 1024, "gpu": 65_536}  # on a CPU, what stays in one core's cache
_TOKENISED_AT_ONCE = 1024

Features = Mapping[str, Any]


class Batcher(ABC):
    def __init__(
        self, model: Any, sample: Any, threads: int | None, batch_tokens: int | None
    ) -> None:
        """`sample` is any input, whose output shows the dimension."""
        self.model = model.eval()
        self.on_cpu = model.device.type == "cpu"
        self.batch_tokens = batch_tokens or _BATCH_TOKENS["cpu" if self.on_cpu else "gpu"]
        self.workers = (threads or os.cpu_count() or 1) if self.on_cpu else 1
        if self.on_cpu:
            multiply_with_onednn(model)
        self.dimension = self._embed(self._tokenise([sample])).shape[1]

    def encode(
        self, texts: Sequence[Any], progress: Callable[[int], object] = lambda _: None
    ) -> np.ndarray:
        """One float32 row per text or pair. `progress` is told the size of each finished batch."""
        vectors = np.empty((len(texts), self.dimension), np.float32)
        by_length = np.argsort([-_characters(text) for text in texts], kind="stable")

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
            raise InputError(f"the model gives NaN or infinity in {self.model.dtype}")
        return vectors

    @abstractmethod
    def _tokenise(self, texts: list[Any]) -> Features: ...

    @abstractmethod
    def _forward(self, features: Features) -> torch.Tensor: ...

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
                return self._forward(placed).float().cpu().numpy().copy()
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


def _characters(text: str | tuple[str, str]) -> int:
    return len(text) if isinstance(text, str) else sum(map(len, text))
