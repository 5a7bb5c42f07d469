"""Indexing and searching for the retrievers that have no single vector: BM25, QL and ColBERT."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from pdqpp.collections.corpus import Corpus
from pdqpp.errors import InputError
from pdqpp.retrieval import hits, maxsim
from pdqpp.retrieval.lexical import LexicalIndex, corpus_counts
from pdqpp.retrieval.models import ModelFiles
from pdqpp.retrieval.probes import Found
from pdqpp.retrieval.settings import EncoderSettings
from pdqpp.storage import read_json

Settings = dict[str, Any]
Ranker = Callable[[Sequence[str], int], np.ndarray]  # texts and a depth → packed hits


def index(files: dict[str, str], settings: Settings, hardware: Settings, out: Path) -> None:
    corpus = Corpus(Path(files["corpus"]))
    if settings["scoring"] != "maxsim":
        LexicalIndex.build(*corpus_counts(corpus), settings).save(out)
        return
    if corpus.size > settings["max_documents"]:
        raise InputError(
            f"the corpus has {corpus.size:,} documents, and exact MaxSim is limited to "
            f"{settings['max_documents']:,}: it holds every token's vector in memory, about 70 kB "
            "a passage. Raise the retriever's `max_documents`, or give its `run`"
        )
    # A corpus with added documents opens with those of its base, which are encoded already.
    texts = maxsim.TokenVectors.load(Path(files["base"])).texts() if "base" in files else []
    fresh = corpus.texts_of(corpus.numbers()[len(texts) :])
    texts += _token_encoder(files, settings, hardware).encode(fresh).texts()
    maxsim.TokenVectors.of(texts).save(out)


def search(files: dict[str, str], settings: Settings, hardware: Settings, out: Path) -> None:
    queries = read_json(Path(files["topics"]))["queries"]
    variants: Settings = {"queries": {}, "owners": []}
    if "variants" in files:
        variants = read_json(Path(files["variants"]))
    texts, owners = [*queries.values(), *variants["queries"].values()], variants["owners"]
    depth, drop = settings["depth"], settings["drop_self_hits"]
    top = open_ranker(files, settings, hardware)(texts, depth + drop)
    if drop:
        own = Corpus(Path(files["corpus"])).numbers_of(list(queries))
        top = hits.without(top, own[[*range(len(queries)), *owners]], depth)
    Found.without_vectors(list(queries), owners, top).save(out)


def open_ranker(files: dict[str, str], settings: Settings, hardware: Settings) -> Ranker:
    if settings["scoring"] != "maxsim":
        return LexicalIndex.load(Path(files["index"])).search
    documents = maxsim.TokenVectors.load(Path(files["index"]))
    numbers = Corpus(Path(files["corpus"])).numbers()
    encoder = _token_encoder(files, settings, hardware)
    return lambda texts, depth: maxsim.search(encoder.encode(texts), documents, numbers, depth)


def _token_encoder(files: dict[str, str], settings: Settings, hardware: Settings) -> Any:
    from pdqpp.retrieval.token_encoder import TokenEncoder

    folder = ModelFiles(**read_json(Path(files["model"]))).present()
    return TokenEncoder(folder, EncoderSettings(**settings["encoder"]), **hardware)
