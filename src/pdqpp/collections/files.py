"""Collections on disk: a BEIR folder, or named files."""

from collections.abc import Iterator
from dataclasses import dataclass
from os import PathLike, fspath
from pathlib import Path

from pdqpp.collections.source import Source, documents_by_size
from pdqpp.errors import InputError
from pdqpp.formats.qrels import Qrels, read_qrels
from pdqpp.formats.texts import Text, read_ids, read_queries, read_texts


@dataclass(frozen=True)
class DocumentFiles(Source):
    path: PathLike[str]
    encoding: str = "utf-8-sig"

    @property
    def name(self) -> str:
        return fspath(self.path)

    def documents(self) -> Iterator[Text]:
        return read_texts(Path(self.path), self.encoding)

    def estimated_documents(self) -> int:
        return documents_by_size(Path(self.path))


class VectorIds(DocumentFiles):
    """Given vectors come without texts."""

    def documents(self) -> Iterator[Text]:
        return read_ids(Path(self.path))

    def estimated_documents(self) -> int:
        return documents_by_size(Path(self.path), 8)


@dataclass(frozen=True)
class QueryFiles(Source):
    judgments: PathLike[str]
    texts: PathLike[str] | None = None  # to evaluate a given run, judgments are enough
    encoding: str = "utf-8-sig"
    field: str | None = None

    @property
    def name(self) -> str:
        return fspath(self.judgments)

    def queries(self) -> dict[str, str]:
        if self.texts is None:
            return dict.fromkeys(self.qrels(), "")
        return read_queries(Path(self.texts), self.encoding, self.field)

    def qrels(self) -> Qrels:
        return read_qrels(Path(self.judgments))


def in_beir_folder(folder: Path, part: str, split: str = "test") -> Path:
    """The file that holds its `docs`, `queries` or `qrels`."""
    if not folder.is_dir():
        raise InputError(f"the folder {folder} does not exist")
    names = {
        "docs": ["corpus.jsonl"],
        "queries": [f"queries-{split}.jsonl", "queries.jsonl"],
        "qrels": [f"qrels/{split}.tsv"],
    }[part]
    for name in names:
        found = [path for path in (folder / name, folder / f"{name}.gz") if path.is_file()]
        if len(found) > 1:
            raise InputError(f"{folder} has both {name} and {name}.gz; remove the stale one")
        if found:
            return found[0]
    raise InputError(f"{folder} has no {names[-1]}, gzipped or not")
