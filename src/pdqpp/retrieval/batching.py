"""Running a model over many texts, in batches that suit the hardware."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import numpy as np
import torch
from tqdm import tqdm

from pdqpp.errors import InputError
from pdqpp.retrieval.devices import is_out_of_memory
from pdqpp.retrieval.speedups import multiply_with_onednn

_BATCH_TOKENS = {"cpu": 1024, "gpu": 65_536}  # on a CPU, what stays in one core's cache
_TOKENISED_AT_ONCE = 1024

Features = Mapping[str, Any]
Progress = Callable[[int], object]
_Running = tuple[np.ndarray, Future[list[np.ndarray]]]  # a batch's rows and outputs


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
        self.dimension = self._embed(self._tokenise([sample]))[0].shape[-1]

    def outputs(self, texts: Sequence[Any], progress: Progress | None = None) -> list[np.ndarray]:
        """An array for each text or pair. `progress` is told the size of each finished batch."""
        done: dict[int, np.ndarray] = {}
        by_length = np.argsort([-_characters(text) for text in texts], kind="stable")

        def collect(batches: list[_Running]) -> None:
            for rows, batch in batches:
                done.update(zip(rows.tolist(), batch.result(), strict=True))
                if progress:
                    progress(len(rows))

        # Single-threaded workers never wait for each other inside a layer, and their sums do not
        # depend on the number of cores. This thread tokenises the next texts meanwhile.
        threads = torch.get_num_threads()
        pool = ThreadPoolExecutor(self.workers, initializer=torch.set_num_threads, initargs=(1,))
        try:
            running: list[_Running] = []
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
        if not all(np.isfinite(output).all() for output in done.values()):
            raise InputError(f"the model gives NaN or infinity in {self.model.dtype}")
        return [done[row] for row in range(len(texts))]

    @abstractmethod
    def _tokenise(self, texts: list[Any]) -> Features: ...

    @abstractmethod
    def _forward(self, features: Features) -> Iterable[np.ndarray]: ...

    def _batches(self, features: Features) -> Iterator[np.ndarray]:
        """Rows of equal token length on a CPU. A GPU gains more from size than padding costs."""
        lengths = _occupied(features).sum(dim=1).numpy()
        order = np.argsort(-lengths, kind="stable")
        edges = np.flatnonzero(np.diff(lengths[order])) + 1
        for group in np.split(order, edges) if self.on_cpu else [order]:
            while len(group):
                size = max(1, self.batch_tokens // max(1, lengths[group[0]]))
                yield group[:size]
                group = group[size:]

    def _embed(self, features: Features) -> list[np.ndarray]:
        size, length = features["attention_mask"].shape
        try:
            with torch.inference_mode():
                placed = {
                    name: value.to(self.model.device) if torch.is_tensor(value) else value
                    for name, value in features.items()
                }
                return list(self._forward(placed))
        except RuntimeError as error:
            if size == 1 or not is_out_of_memory(error):
                raise
        # Outside the handler, whose traceback would keep the failed batch's memory alive.
        self.batch_tokens = min(self.batch_tokens, size * length // 2)
        halves = np.array_split(np.arange(size), 2)
        return [output for half in halves for output in self._embed(_select(features, half))]


def on_host(tensor: torch.Tensor) -> np.ndarray:
    """A copy, since a slice would keep all of its batch's states alive."""
    return tensor.float().cpu().numpy().copy()


def progress_bar(title: str, total: int, unit: str = "text") -> tqdm:
    return tqdm(total=total, desc=title, unit=unit, mininterval=2, delay=2, smoothing=0)


def _occupied(features: Features) -> torch.Tensor:
    """The tokens that are not padding. ColBERT scores a query's masks without attending to them."""
    return features["attention_mask"] | features.get("query_expansion_positions", 0)


def _select(features: Features, rows: np.ndarray) -> Features:
    """Some rows of a padded batch, less the columns that are padding in all of them."""
    tensors = {name: value[rows] for name, value in features.items() if torch.is_tensor(value)}
    used = _occupied(tensors).any(dim=0)
    return {**features, **{name: value[:, used] for name, value in tensors.items()}}


def _characters(text: str | tuple[str, str]) -> int:
    return len(text) if isinstance(text, str) else sum(map(len, text))
