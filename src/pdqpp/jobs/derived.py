"""What the companion studies derive from a collection: other queries, and a larger corpus."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from pdqpp.collections.corpus import Corpus, export_corpus, whole_texts
from pdqpp.collections.topics import Topics
from pdqpp.errors import InputError
from pdqpp.formats.texts import Text, read_texts
from pdqpp.predictors.scoring import query_rng
from pdqpp.retrieval.index import Index
from pdqpp.retrieval.models import ModelFiles
from pdqpp.retrieval.settings import EncoderSettings
from pdqpp.retrieval.shards import damaged, open_shard, read_sidecar, require_space, write_shard
from pdqpp.storage import read_json
from pdqpp.studies.reductions import reductions, topic_and_number, variation_id
from pdqpp.studies.stuffing import stuffed_documents

Settings = dict[str, Any]
_BLOCK = 20_000  # documents copied at once


def vary_topics(files: dict[str, str], settings: Settings, out: Path) -> None:
    """Each wording becomes a query with its topic's judgments. A topic without any is left out."""
    topics = Topics.load(Path(files["topics"]))
    wordings: dict[str, list[str]] = {topic: [] for topic in topics.queries}
    if "variants" in files:
        given, names = read_json(Path(files["variants"])), list(topics.queries)
        for owner, text in zip(given["owners"], given["queries"].values(), strict=True):
            wordings[names[owner]].append(text)
        cause = "every variant is blank or repeats its query"
    else:
        for topic, text in topics.queries.items():
            rng = query_rng(settings["seed"], topic)
            wordings[topic] = reductions(text, settings["count"], settings["shortest"], rng)
        cause = (
            f"no query has more than {settings['shortest']} terms, so none can be reduced. Lower "
            "variations.shortest, or give the collection a file of `variants`"
        )
    queries = {}
    for topic, seed in topics.queries.items():
        tidy = (" ".join(text.split()) for text in wordings[topic])
        others = [text for text in dict.fromkeys(tidy) if text not in ("", " ".join(seed.split()))]
        for number, text in enumerate([seed, *others] if others else []):
            queries[variation_id(topic, number)] = text
    if not queries:
        raise InputError(cause)
    Topics(queries, {name: topics.qrels[topic_and_number(name)[0]] for name in queries}).save(out)


def extend_corpus(files: dict[str, str], settings: Settings, out: Path) -> None:
    """The base's documents keep their shards and rows, so that their vectors can be copied."""
    base = Corpus(Path(files["base"]))
    if "file" in files:
        added = list(read_texts(Path(files["file"]), settings["encoding"]))
        if not added:
            raise InputError(f"{files['file']} has no documents to add")
    else:
        added = list(stuffed_documents(Topics.load(Path(files["topics"])).queries, base, settings))
    export_corpus(lambda: chain(_documents(base), added), out, base.shards)


def extend_vectors(
    files: dict[str, str], shard: int, settings: Settings, hardware: Settings, out: Path
) -> None:
    from pdqpp.retrieval.encoder import Encoder

    corpus, model = Corpus(Path(files["corpus"])), ModelFiles(**read_json(Path(files["model"])))
    known_path = Index(Path(files["base"]), corpus).shards[shard]
    known, origin = open_shard(known_path, verify=True), read_sidecar(known_path).origin
    if origin["revision"] != model.revision:
        raise damaged(known_path, f"revision {origin['revision']} of the model encoded it")
    require_space(out.parent, corpus.size, known.shape[1])
    encoder = Encoder(model.present(), EncoderSettings(**settings), **hardware)
    table = corpus.shard_table(shard)

    def vectors_between(start: int, stop: int) -> np.ndarray:
        fresh = table[start:stop][max(0, len(known) - start) :]
        texts = whole_texts(fresh, encoder.settings.title_separator).to_pylist()
        return np.concatenate([known[start:stop], encoder.encode(texts)])

    origin = origin | {"corpus": corpus.folder.name}
    write_shard(out, (len(table), known.shape[1]), origin, vectors_between)


def _documents(corpus: Corpus) -> Iterator[Text]:
    """In the order in which they were read."""
    for start in range(0, corpus.size, _BLOCK):
        numbers = np.array(corpus.numbers()[start : start + _BLOCK])
        fields: dict[int, dict[str, str]] = {}
        for shard, places, rows in corpus.by_shard(numbers):
            taken = corpus.shard_table(shard).take(rows).to_pylist()
            fields.update(zip(places.tolist(), taken, strict=True))
        for place, name in enumerate(corpus.ids_of(numbers)):
            yield Text(name, **fields[place])
