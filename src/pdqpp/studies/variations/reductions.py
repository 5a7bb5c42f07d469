"""Shorter wordings of a query, made by leaving words out (Scells et al. 2018)."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from pdqpp.collections.topics import Topics
from pdqpp.errors import InputError
from pdqpp.predictors.scoring import query_rng
from pdqpp.text.words import content_words


def reductions(text: str, count: int, shortest: int, rng: np.random.Generator) -> list[str]:
    """Up to `count`, with stop words and repeats gone and at least one more word left out.

    Each length gets the same share, as far as it has that many reductions.
    """
    terms = list(dict.fromkeys(content_words(text)))
    lengths = rng.permutation(np.arange(shortest, len(terms))).tolist()
    room = {length: math.comb(len(terms), length) for length in lengths}
    turns = [length for turn in range(count) for length in lengths if turn < room[length]]
    chosen: set[tuple[int, ...]] = set()
    for drawn, length in enumerate(turns[:count]):
        while len(chosen) == drawn:
            chosen.add(tuple(sorted(rng.permutation(len(terms))[:length].tolist())))
    ordered = sorted(chosen, key=lambda kept: (len(kept), kept))
    return [" ".join(terms[at] for at in kept) for kept in ordered]


def with_reductions(topics: Topics, count: int, shortest: int, seed: int) -> Topics:
    wordings = {
        topic: reductions(text, count, shortest, query_rng(seed, topic))
        for topic, text in topics.queries.items()
    }
    if not any(wordings.values()):
        raise InputError(
            f"no query has more than {shortest} terms, so none can be reduced. Lower "
            "variations.shortest, or give the collection a file of `variants`"
        )
    return with_wordings(topics, wordings)


def with_wordings(topics: Topics, wordings: Mapping[str, Sequence[str]]) -> Topics:
    """Each wording becomes a query with its topic's judgments. A topic without any is left out."""
    queries, qrels, self_hits = {}, {}, {}
    for topic, seed in topics.queries.items():
        tidy = (" ".join(text.split()) for text in wordings.get(topic, []))
        others = [text for text in dict.fromkeys(tidy) if text not in ("", " ".join(seed.split()))]
        for number, text in enumerate([seed, *others] if others else []):
            name = variation_id(topic, number)
            queries[name], qrels[name] = text, topics.qrels[topic]
            if topic in topics.self_hits:
                self_hits[name] = topics.self_hits[topic]
    if not queries:
        raise InputError("every variant is blank or repeats its query")
    return Topics(queries, qrels, self_hits=self_hits)


def variation_id(topic: str, number: int) -> str:
    """Number 0 is the topic's own query, the seed."""
    return f"{topic}~{number}"


def topic_and_number(variation: str) -> tuple[str, int]:
    topic, _, number = variation.rpartition("~")
    return topic, int(number)
