"""What a kind of retriever declares. The kinds are in `retrievers/`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, ClassVar, Self

from pdqpp.errors import InputError
from pdqpp.pipeline.job import Site, StudyJob
from pdqpp.pipeline.settings import Kind, import_all
from pdqpp.pipeline.stages.collections import CorpusJob, QueryTexts, TopicsJob
from pdqpp.pipeline.stages.runs import Retrieval


@dataclass(frozen=True)
class Request:
    """What a retriever is asked to do on one collection."""

    site: Site
    name: str  # of the retriever
    topics: TopicsJob
    corpus: CorpusJob | None
    has_query_texts: bool
    depth: int
    shards: int | None
    retriever: Callable[[str], "RetrieverKind"]  # another of the config's, by name
    variants: QueryTexts | None = None  # other wordings, to search for too
    sigmas: list[float] = field(default_factory=list)  # of noisy copies, likewise
    seed: int = 0
    checks: list[StudyJob] = field(default_factory=list)  # a retriever adds what must pass first

    def asked(self) -> dict[str, Any]:
        """The fields that every `Search` has, but for its corpus."""
        return {name: getattr(self, name) for name in ("site", "topics", "depth", "variants")}

    def corpus_of_texts(self) -> CorpusJob:
        if self.corpus is None or not self.has_query_texts:
            raise InputError("it needs the collection's `docs` and `queries`")
        return self.corpus


class RetrieverKind(Kind):
    noun: ClassVar[str] = "retriever"

    @classmethod
    def kinds(cls) -> Sequence[type[Self]]:
        _import_kinds()
        return super().kinds()

    def offers(self) -> set[str]:
        """The needs of predictors that it meets, beyond its scores and the collection's texts."""
        return set()

    def plan(self, request: Request) -> Retrieval:
        raise NotImplementedError

    def on(self, collection: str) -> Self:
        """With `{collection}` filled in."""
        texts = {name: value for name, value in self if isinstance(value, str)}
        filled = {name: text.replace("{collection}", collection) for name, text in texts.items()}
        return self.model_copy(update=filled)


@cache
def _import_kinds() -> None:
    import_all("pdqpp.pipeline.retrievers")
