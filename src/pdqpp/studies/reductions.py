"""Shorter wordings of a query, made by leaving words out (Scells et al. 2018)."""

import math

import numpy as np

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


def variation_id(topic: str, number: int) -> str:
    """Number 0 is the topic's own query, the seed."""
    return f"{topic}~{number}"


def topic_and_number(variation: str) -> tuple[str, int]:
    topic, _, number = variation.rpartition("~")
    return topic, int(number)
