"""The linguistic profile of a set of English texts."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np

DRAWN = 200  # words behind the type-token ratio that does not depend on size
FEATURES = ("length", "mlu", "flesch", "ttr", f"ttr-{DRAWN}")
_WORD = re.compile(r"[^\W_]+(?:['\u2019.-][^\W_]+)*")  # "don't" and "14.2.3" are one word each
_STOP = re.compile(r"[.!?][\"')\]\u2019\u201d]*\s+")
_STOP_BEFORE_CAPITAL = re.compile(rf"{_STOP.pattern}(?![\sa-z])")
_VOWELS = re.compile(r"[aeiouy]+")
_SILENT_E = re.compile(r"(?:[^aeiouytd]ed|[^aeiouyscxzgh]es|[^aeiouy]e)$")
_SOUNDED_LE = re.compile(r"[^aeiouyl]le[sd]?$")


def profile(texts: Sequence[str]) -> dict[str, float]:
    """By the names in `FEATURES`. Ratios are of totals; a text without words is left out."""
    texts = [text for text in texts if _WORD.search(text)]
    if not texts:
        return dict.fromkeys(FEATURES, math.nan)
    # Cutting at spaces first lets the pattern read each distinct piece once.
    pieces = Counter(chain.from_iterable(text.lower().split() for text in texts))
    counts: Counter[str] = Counter()
    for piece, count in pieces.items():
        for word in _WORD.findall(piece):
            counts[word] += count
    sentences = sum(map(_sentences, texts))
    words = counts.total()
    sounded = sum(syllables(word) * count for word, count in counts.items())
    flesch = 206.835 - 1.015 * words / sentences - 84.6 * sounded / words
    steady = expected_ttr(np.array(list(counts.values())), DRAWN)
    values = words / len(texts), words / sentences, flesch, len(counts) / words, steady
    return dict(zip(FEATURES, values, strict=True))


def _sentences(text: str) -> int:
    """A stop before a small letter ends an abbreviation, unless the text has no capitals."""
    stop = _STOP if text.islower() else _STOP_BEFORE_CAPITAL
    return sum(bool(_WORD.search(part)) for part in stop.split(text))


def syllables(word: str) -> int:
    """An estimate from the spelling: groups of vowels, less a silent e."""
    silent = bool(_SILENT_E.search(word)) and not _SOUNDED_LE.search(word)
    return max(1, len(_VOWELS.findall(word)) - silent)


def expected_ttr(counts: np.ndarray, drawn: int) -> float:
    """The mean type-token ratio over all ways to draw that many of the words."""
    if counts.sum() < drawn:
        return math.nan
    frequencies, types = np.unique(counts, return_counts=True)
    left = counts.sum() - np.arange(drawn)
    missed = np.prod(np.maximum(1 - frequencies[:, None] / left, 0), axis=1)
    return float(types @ (1 - missed) / drawn)
