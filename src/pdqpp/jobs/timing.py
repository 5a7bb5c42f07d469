"""Seconds per query, in one batch, with the model and the index already loaded.

Encoding and searching are separate jobs, because torch and faiss never share a process.
"""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pdqpp.storage import read_json, write_json

Settings = dict[str, Any]
_QUERIES, _DEPTH = 64, 10


def encoding(files: dict[str, str], settings: Settings, hardware: Settings, out: Path) -> None:
    from pdqpp.retrieval.encoder import Encoder
    from pdqpp.retrieval.models import ModelFiles
    from pdqpp.retrieval.settings import EncoderSettings

    folder = ModelFiles(**read_json(Path(files["model"]))).present()
    _time(Encoder(folder, EncoderSettings(**settings), **hardware).encode, files["texts"], out)


def search(files: dict[str, str], settings: Settings, hardware: Settings, out: Path) -> None:
    from pdqpp.collections.corpus import Corpus
    from pdqpp.retrieval import search as exact
    from pdqpp.retrieval.index import Index
    from pdqpp.retrieval.shards import open_shard

    index = Index(Path(files["index"]), Corpus(Path(files["corpus"])))
    vectors = open_shard(Path(files["queries"]))
    # Exact search takes as long for one vector as for another.
    _time(lambda texts: exact.search(index, vectors[: len(texts)], _DEPTH), files["topics"], out)


def ranking(files: dict[str, str], settings: Settings, hardware: Settings, out: Path) -> None:
    from pdqpp.jobs.rankers import open_ranker

    ranker = open_ranker(files, settings, hardware)
    _time(lambda texts: ranker(texts, _DEPTH), files["topics"], out)


def _time(answer: Callable[[list[str]], object], topics: str, out: Path) -> None:
    texts = list(read_json(Path(topics))["queries"].values())
    texts = texts[:: max(1, len(texts) // _QUERIES)][:_QUERIES]
    answer(texts[:4])  # the first call pays for reading files and choosing kernels
    started = time.perf_counter()
    answer(texts)
    write_json(out, {"seconds": (time.perf_counter() - started) / len(texts), "n": len(texts)})
