"""What every kind of collection provides."""

from collections.abc import Iterator
from pathlib import Path

from pdqpp.formats.qrels import Qrels
from pdqpp.formats.texts import Text
from pdqpp.storage import files_under


class Source:
    """A reader. It is a frozen dataclass, whose fields are all that decides what it reads."""

    @property
    def name(self) -> str:
        """For messages."""
        raise NotImplementedError

    def documents(self) -> Iterator[Text]:
        raise NotImplementedError

    def queries(self) -> dict[str, str]:
        raise NotImplementedError

    def qrels(self) -> Qrels:
        raise NotImplementedError

    def estimated_documents(self) -> int:
        """Without reading them. It sets the default number of shards, so it must not change."""
        raise NotImplementedError

    def check_prerequisites(self) -> None:
        """Raise if the documents need something that only the user can fetch."""


def documents_by_size(path: Path, document_bytes: int = 400) -> int:
    sizes = (file.stat().st_size * (3 if file.suffix == ".gz" else 1) for file in files_under(path))
    return sum(sizes) // document_bytes
