"""Finding what release 0.1.0 stored, so that nothing is encoded again or left stale.

There, vectors lay under a digest of the name of their source. That source's texts lie in the same
cache, so vectors are taken over only where those are the texts that are read today.
"""

import base64
import shutil
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pdqpp.digests import digest, slug
from pdqpp.errors import InputError
from pdqpp.retrieval.shards import open_shard, read_sidecar
from pdqpp.storage import atomic, read_json, write_json

if TYPE_CHECKING:
    from pdqpp.collections.corpus import Corpus
    from pdqpp.pipeline.stages.encoding import TextEncoder


def pinned_model(cache: Path, name: str, revision: str | None) -> Path:
    identity = digest(digest(name, revision), name)
    return cache / "models" / f"{slug(Path(name).name)}-{identity}.json"


def document_vectors(cache: Path, texts: str, shard: int, encoder: "TextEncoder") -> Path | None:
    """`texts` is the digest of the shard's texts."""
    for earlier in _corpora(cache):
        identity = digest(earlier.folder.name, encoder.model.named(), encoder.settings.described())
        for path in cache.glob(f"vectors/*-{identity}/shard-{shard}.npy"):
            if earlier.text_digest(shard) == texts and _is_usable(path, encoder):
                return path
    return None


def query_vectors(cache: Path, texts: list[str], encoder: "TextEncoder") -> Path | None:
    for file in (
        f for s in ("topics", "variants", "variations") for f in cache.glob(f"{s}/*.json")
    ):
        source = file.stem.rpartition("-")[2]
        identity = digest(source, encoder.model.named(), encoder.settings.described())
        for path in cache.glob(f"queries/encoded-*-{identity}.npy"):
            is_same = list(read_json(file)["queries"].values()) == texts
            if is_same and _is_usable(path, encoder) and read_sidecar(path).rows == len(texts):
                return path
    return None


def token_vectors(cache: Path, corpus: "Corpus", encoder: "TextEncoder") -> Path | None:
    decisive = {"model": encoder.model.named(), "encoder": encoder.settings.described()}
    for earlier in _corpora(cache):
        identity = digest(earlier.folder.name, "maxsim", decisive, 1)
        for path in cache.glob(f"rankers/*-{identity}.npz"):
            if earlier.text_digests() == corpus.text_digests():
                return path
    return None


def earlier_results(results: Path) -> set[Path]:
    """It kept no list of its files, but Snakemake has a record of each, named by its path."""
    records = (record.name for record in Path(".snakemake", "metadata").glob("[!@]*"))
    names = (base64.urlsafe_b64decode(name).decode() for name in records if "." not in name)
    return {path for path in map(Path, names) if path.is_relative_to(results) and path.is_file()}


def take_over(earlier: Path, path: Path, origin: dict[str, Any]) -> None:
    """Put a shard in its new place, with its new origin."""
    write_json(path.with_suffix(".json"), asdict(replace(read_sidecar(earlier), origin=origin)))
    link(earlier, path)


def link(earlier: Path, path: Path) -> None:
    with atomic(path) as draft:
        try:
            draft.hardlink_to(earlier)
        except OSError:  # not every file system has links
            shutil.copyfile(earlier, draft)


def _corpora(cache: Path) -> Iterator["Corpus"]:
    from pdqpp.collections.corpus import Corpus

    for corpus in map(Corpus, cache.glob("corpora/*-*/corpus.json")):
        if len(list(corpus.folder.glob("texts-*.arrow"))) == corpus.shards:
            yield corpus


def _is_usable(path: Path, encoder: "TextEncoder") -> bool:
    try:
        open_shard(path, verify=True)
    except InputError:
        return False
    return read_sidecar(path).origin.get("revision") == encoder.model.files().revision
