"""A collection made by pooling the passages that came with a set of questions."""

import hashlib
import random
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from os import PathLike, fspath
from pathlib import Path

from pdqpp.collections.source import Source, documents_by_size
from pdqpp.errors import InputError
from pdqpp.formats.qrels import Qrels
from pdqpp.formats.questions import Question, read_questions
from pdqpp.formats.texts import Text


@dataclass(frozen=True)
class PooledQuestions(Source):
    """Identical passages are one document. With `sample`, only that many questions are pooled."""

    path: PathLike[str]
    sample: int | None = None

    @property
    def name(self) -> str:
        return fspath(self.path)

    def estimated_documents(self) -> int:
        return documents_by_size(Path(self.path))

    @cached_property
    def questions(self) -> list[Question]:
        path, sample = Path(self.path), self.sample
        by_id: dict[str, Question] = {}
        for question in read_questions(path):
            if by_id.setdefault(question.id, question) != question:
                raise InputError(f"{path}: the question id {question.id!r} occurs twice")
        answered = [question.id for question in by_id.values() if _by_id(question.relevant)]
        if not answered:
            raise InputError(f"{path} has no question with a relevant passage")
        kept = set(by_id)
        if sample and sample < len(answered):
            kept = set(random.Random(0).sample(answered, sample))
        return [question for question in by_id.values() if question.id in kept]

    def documents(self) -> Iterator[Text]:
        pooled = _by_id([text for one in self.questions for text in (*one.relevant, *one.others)])
        return (Text(name, text, "", self.name) for name, text in pooled.items())

    def queries(self) -> dict[str, str]:
        return {question.id: " ".join(question.text.split()) for question in self.questions}

    def qrels(self) -> Qrels:
        relevant = {question.id: _by_id(question.relevant) for question in self.questions}
        return {name: dict.fromkeys(passages, 1) for name, passages in relevant.items() if passages}


def _by_id(passages: list[str]) -> dict[str, str]:
    """An id is a hash of the text, apart from its spacing. A blank passage is no passage."""
    texts = filter(None, (unicodedata.normalize("NFC", " ".join(p.split())) for p in passages))
    return {hashlib.sha256(t.encode(errors="replace")).hexdigest()[:16]: t for t in texts}
