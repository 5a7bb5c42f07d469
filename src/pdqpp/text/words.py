"""Splitting text into lower-case words."""

import re

import Stemmer

_WORD = re.compile(r"[^\W_]+")
# Lucene's English list, so that counts are comparable with the indexes most papers use.
_LUCENE = (
    "a an and are as at be but by for if in into is it no not of on or such that the their then "
    "there these they this to was will with"
)
STOP_WORDS = frozenset(_LUCENE.split())


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def stems(some_words: list[str]) -> list[str]:
    return Stemmer.Stemmer("english", 0).stemWords(some_words)


def content_words(text: str) -> list[str]:
    """One for each of the text's terms."""
    return [word for word in words(text) if word not in STOP_WORDS]
