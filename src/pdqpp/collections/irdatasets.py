"""Collections from the ir_datasets catalogue."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches
from functools import partial
from glob import iglob
from typing import Any

import ir_datasets

from pdqpp.errors import InputError, first_line, unknown
from pdqpp.formats.qrels import Qrels
from pdqpp.formats.texts import Text

_DISKS_4_AND_5 = ("FBIS", "FR94", "FT", "LATIMES")


class IrDataset:
    def __init__(self, spec: Mapping[str, Any]) -> None:
        self.id = spec["ir_datasets"]
        self.query_field = spec.get("query_field")
        try:
            self.dataset = ir_datasets.load(self.id)
        except KeyError:
            near = get_close_matches(self.id, list(ir_datasets.registry), n=3)
            hint = f" Near it: {', '.join(near)}" if near else ""
            raise InputError(f"ir_datasets has no dataset {self.id!r}.{hint}") from None

    def documents(self) -> Iterator[Text]:
        self.check_licensed_files()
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
        with self._reading("docs"):
            return ir_datasets.docs_parent_id(self.id)

    def document_count(self) -> int:
        """From the catalogue, without a download. 0 if it does not say."""
        return self.dataset.metadata().get("docs", {}).get("count") or 0

    def check_licensed_files(self) -> None:
        if not self.id.startswith("disks45"):
            return
        folder = ir_datasets.util.home_path() / "disks45" / "corpus"
        # Path.glob would not follow a link to a disk, and ir_datasets does.
        search = partial(iglob, root_dir=folder, recursive=True)
        missing = [name for name in _DISKS_4_AND_5 if not any(search(f"**/{name}"))]
        if missing:
            raise InputError(
                f"{self.id} needs TREC disks 4 and 5, which NIST licenses "
                f"(https://trec.nist.gov/data/cd45/). Copy or link the uncompressed disks to "
                f"{folder}; the folders {', '.join(missing)} are not there. Or leave the "
                "collection out of experiment.collections"
            )

    @contextmanager
    def _reading(self, part: str) -> Iterator[None]:
        if not self.dataset.has(part):
            raise InputError(f"ir_datasets' {self.id!r} has no {part}; choose one of its subsets")
        try:
            yield
        except InputError:
            raise
        except Exception as error:  # downloads fail with many unrelated types
            raise InputError(
                f"ir_datasets could not download or read the {part} of {self.id!r}: "
                f"{first_line(error)}"
            ) from error
