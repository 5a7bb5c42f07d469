"""Collections on disk: a BEIR folder, or three named files."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from pdqpp.errors import InputError
from pdqpp.formats.qrels import Qrels, read_qrels
from pdqpp.formats.texts import Text, read_ids, read_queries, read_texts


class Files:
    def __init__(self, spec: Mapping[str, Any]) -> None:
        self.spec = spec
        self.encoding = spec.get("encoding", "utf-8-sig")

    def documents(self) -> Iterator[Text]:
        if "doc_ids" in self.spec:  # given vectors come without texts
            return read_ids(locate(self.spec, "doc_ids"))
        return read_texts(locate(self.spec, "docs"), self.encoding)

    def queries(self) -> dict[str, str]:
        if not has(self.spec, "queries"):
            return dict.fromkeys(self.qrels(), "")
        return read_queries(locate(self.spec, "queries"), self.encoding)

    def qrels(self) -> Qrels:
        return read_qrels(locate(self.spec, "qrels"))


def has(spec: Mapping[str, Any], part: str) -> bool:
    """Whether a collection has `docs` or `queries`. To evaluate a given run, qrels are enough."""
    return not spec.keys().isdisjoint({part, "path", "ir_datasets", "scipy_api", "qa_file"})


def locate(spec: Mapping[str, Any], part: str) -> Path:
    """The file that holds a collection's `docs`, `queries` or `qrels`."""
    if part in spec or "qa_file" in spec:
        path = Path(spec.get(part) or spec["qa_file"]).expanduser()
        if not path.exists():
            raise InputError(f"the {part} file {path} does not exist")
        return path
    if "path" not in spec:
        raise InputError(f"give `{part}`, or a BEIR folder as `path`")
    folder, split = Path(spec["path"]).expanduser(), spec.get("split", "test")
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
