"""What every kind of collection provides."""

from collections.abc import Iterator, Mapping
from typing import Any, Protocol

from pdqpp.formats.qrels import Qrels
from pdqpp.formats.texts import Text


class Source(Protocol):
    def documents(self) -> Iterator[Text]: ...

    def queries(self) -> dict[str, str]: ...

    def qrels(self) -> Qrels: ...


def open_source(spec: Mapping[str, Any]) -> Source:
    """The reader for one entry of the config's `collections`."""
    if "ir_datasets" in spec:
        from pdqpp.collections.irdatasets import IrDataset

        return IrDataset(spec)
    if "scipy_api" in spec:
        from pdqpp.collections.demo import ScipyReference

        return ScipyReference(**spec["scipy_api"])
    from pdqpp.collections.files import Files, locate

    if "qa_file" in spec:
        from pdqpp.collections.pooled import PooledQuestions

        return PooledQuestions(locate(spec, "docs"), spec.get("qa_sample"))
    return Files(spec)
