"""Making vectors, from text or from a user's files."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from pdqpp.collections.corpus import Corpus, whole_texts
from pdqpp.formats.vectors import GivenVectors
from pdqpp.retrieval.index import build_index
from pdqpp.retrieval.models import ModelFiles, fetch_model
from pdqpp.retrieval.settings import EncoderSettings
from pdqpp.retrieval.shards import require_space, write_shard
from pdqpp.storage import read_json, write_json

Settings = dict[str, Any]


def download(settings: Settings, out: Path) -> None:
    write_json(out, asdict(fetch_model(**settings)))


def documents(
    corpus: Path, shard: int, model: Path, settings: Settings, hardware: Settings, out: Path
) -> None:
    source = Corpus(corpus)
    table, separator = source.shard_table(shard), EncoderSettings(**settings).title_separator
    _encode(
        lambda start, stop: whole_texts(table[start:stop], separator).to_pylist(),
        len(table),
        f"encoding {source.folder.name.rpartition('-')[0]}, shard {shard + 1} of {source.shards}",
        {"corpus": source.folder.name, "shard": shard, "settings": settings},
        model,
        hardware,
        out,
        source.size,
    )


def queries(texts: Path, model: Path, settings: Settings, hardware: Settings, out: Path) -> None:
    asked = list(read_json(texts)["queries"].values())
    origin = {"texts": texts.name, "settings": settings}
    _encode(
        lambda start, stop: asked[start:stop],
        len(asked),
        "encoding queries",
        origin,
        model,
        hardware,
        out,
    )


def given_documents(corpus: Path, shard: int, vectors: Path, ids: Path, out: Path) -> None:
    source = Corpus(corpus)
    given = GivenVectors(vectors, ids, source.size)
    rows = np.arange(shard, source.size, source.shards)
    require_space(out.parent, source.size, given.dimension)
    origin = {"corpus": source.folder.name, "shard": shard, "settings": {}}
    write_shard(out, (len(rows), given.dimension), origin, lambda a, b: given.take(rows[a:b]))


def given_queries(topics: Path, vectors: Path, ids: Path, out: Path) -> None:
    given = GivenVectors(vectors, ids)
    rows = given.rows_of(list(read_json(topics)["queries"]))
    origin = {"texts": topics.name}
    write_shard(out, (len(rows), given.dimension), origin, lambda a, b: given.take(rows[a:b]))


def index(corpus: Path, shards: list[Path], settings: Settings, out: Path) -> None:
    build_index(out, Corpus(corpus), shards, settings)


def _encode(
    texts_between: Callable[[int, int], list[str]],
    count: int,
    title: str,
    origin: Settings,
    model: Path,
    hardware: Settings,
    out: Path,
    rows_in_folder: int = 0,
) -> None:
    from pdqpp.retrieval.batching import progress_bar
    from pdqpp.retrieval.encoder import Encoder

    files = ModelFiles(**read_json(model))
    encoder = Encoder(files.present(), EncoderSettings(**origin["settings"]), **hardware)
    require_space(out.parent, rows_in_folder, encoder.dimension)
    with progress_bar(title, count) as bar:

        def vectors_between(start: int, stop: int) -> np.ndarray:
            if bar.n < start:  # resumed: count the finished rows, but not towards the speed
                bar.n = bar.initial = start
            return encoder.encode(texts_between(start, stop), bar.update)

        origin = origin | {
            "model": files.name if files.revision else "",
            "revision": files.revision,
        }
        write_shard(out, (count, encoder.dimension), origin, vectors_between)
