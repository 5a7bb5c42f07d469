"""Collections from the ir_datasets catalogue."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from glob import glob
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from filelock import FileLock

from pdqpp.collections.source import Source
from pdqpp.errors import InputError, first_line, unknown
from pdqpp.formats.qrels import Qrels
from pdqpp.formats.texts import Text

# Where ir_datasets looks for the files of TREC disks 4 and 5, and how many it demands.
_DISKS = {"FBIS": "FB*", "FR94": "??/FR*", "FT": "*/FT*", "LATIMES": "LA*"}
_DISK_FILES = 2295


@dataclass(frozen=True)
class IrDataset(Source):
    id: str
    query_field: str | None = None

    @property
    def name(self) -> str:
        return self.id

    @cached_property
    def dataset(self) -> Any:
        import ir_datasets

        try:
            return ir_datasets.load(self.id)
        except KeyError:
            near = get_close_matches(self.id, list(ir_datasets.registry), n=3)
            hint = f" Near it: {', '.join(near)}" if near else ""
            raise InputError(f"ir_datasets has no dataset {self.id!r}.{hint}") from None

    def documents(self) -> Iterator[Text]:
        self.check_prerequisites()
        with self._reading("docs"):
            fields = self.dataset.docs_cls()._fields
            body = next((name for name in ("text", "body") if name in fields), None)
            for number, doc in enumerate(self.dataset.docs_iter(), 1):
                place = f"{self.id}, document {number}"
                text = getattr(doc, body) if body else None
                if isinstance(text, str):
                    yield Text(doc.doc_id, text, getattr(doc, "title", None) or "", place)
                else:
                    yield Text(doc.doc_id, doc.default_text(), "", place)

    def queries(self) -> dict[str, str]:
        with self._reading("queries"):
            fields = self.dataset.queries_cls()._fields
            if self.query_field and self.query_field not in fields:
                raise unknown("query_field", self.query_field, fields, self.id)
            return {
                query.query_id: (
                    getattr(query, self.query_field) if self.query_field else query.default_text()
                )
                for query in self.dataset.queries_iter()
            }

    def qrels(self) -> Qrels:
        with self._reading("qrels"):
            return self.dataset.qrels_dict()

    def corpus_id(self) -> str:
        """The dataset that owns the documents, which several query sets may share."""
        import ir_datasets

        self._require("docs")
        return ir_datasets.docs_parent_id(self.id)

    def estimated_documents(self) -> int:
        return self.dataset.metadata().get("docs", {}).get("count") or 0

    def check_prerequisites(self) -> None:
        if not self.id.startswith("disks45"):
            return
        folder = _home() / "disks45" / "corpus"
        # Path.glob would not follow a link to a disk, and ir_datasets does.
        found = {
            name: glob(f"**/{name}/{files}", root_dir=folder, recursive=True)  # noqa: PTH207
            for name, files in _DISKS.items()
        }
        files = [file for some in found.values() for file in some]
        packed = [
            file for file in files if Path(file).suffix.lower() in (".z", ".0z", ".1z", ".2z")
        ]
        if missing := [name for name, some in found.items() if not some]:
            cause = f"the files of {', '.join(missing)} are not there"
        elif packed and not find_spec("unlzw3"):
            cause = f"{len(packed):,} of their files are still compressed, such as {packed[0]}"
        elif len(files) != _DISK_FILES:
            cause = f"it has {len(files):,} of their files, not {_DISK_FILES:,}"
        else:
            return
        raise InputError(
            f"{self.id} needs TREC disks 4 and 5, which NIST licenses "
            f"(https://trec.nist.gov/data/cd45/). Copy or link the uncompressed disks to "
            f"{folder}; {cause}. Or leave the collection out of experiment.collections"
        )

    def _require(self, part: str) -> None:
        if not self.dataset.has(part):
            raise InputError(f"ir_datasets' {self.id!r} has no {part}; choose one of its subsets")

    @contextmanager
    def _reading(self, part: str) -> Iterator[None]:
        self._require(part)
        try:
            with _one_reader():
                yield
        except InputError:
            raise
        except Exception as error:  # downloads fail with many unrelated types
            raise InputError(
                f"ir_datasets could not download or read the {part} of {self.id!r}: "
                f"{first_line(error)}"
            ) from error


def _one_reader() -> AbstractContextManager[Any]:
    """ir_datasets downloads as it reads, without a lock, and its datasets share files."""
    home = _home()
    return FileLock(home / "pdqpp.lock") if os.access(home, os.W_OK) else nullcontext()


def _home() -> Path:
    import ir_datasets

    return ir_datasets.util.home_path()
