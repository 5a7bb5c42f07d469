"""A corpus, exported once into shards that every later stage maps into memory.

Documents are dealt to the shards in turn, so the shard count can be fixed before the corpus is
read. A document's *number* is the place of its id in sorted order: comparing numbers breaks ties
in a ranking exactly as comparing ids does.
"""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pdqpp.errors import InputError
from pdqpp.formats.qrels import Qrels
from pdqpp.formats.texts import Text, check_id
from pdqpp.storage import atomic, read_json, write_array, write_json

_TEXTS = pa.schema({"title": pa.large_string(), "text": pa.large_string()})
_BLOCK = 20_000  # documents held in memory at once


def export_corpus(documents: Callable[[], Iterator[Text]], manifest: Path, shards: int) -> None:
    """Write the corpus into `manifest`'s folder. The manifest comes last, so it proves success."""
    folder, id_blocks, count, empty = manifest.parent, [], 0, 0
    with ExitStack() as stack:
        drafts = [stack.enter_context(atomic(_text_file(folder, at))) for at in range(shards)]
        writers = [stack.enter_context(pa.ipc.new_file(str(path), _TEXTS)) for path in drafts]
        stream = documents()
        while block := list(islice(stream, _BLOCK)):
            for document in block:
                check_id(document)
                empty += not document.whole
            id_blocks.append(_strings(block, "id"))
            for shard, writer in enumerate(writers):
                dealt = block[(shard - count) % shards :: shards]
                writer.write(pa.record_batch([_strings(dealt, n) for n in _TEXTS.names], _TEXTS))
            count += len(block)
    if not count:
        raise InputError("the corpus has no documents")

    ids = pa.concat_arrays(id_blocks)
    del id_blocks
    positions = pc.sort_indices(ids).to_numpy()
    ids = ids.take(positions)
    repeats = positions[1:][pc.equal(ids[1:], ids[:-1]).to_numpy(zero_copy_only=False)]
    if len(repeats):
        again = next(islice(documents(), int(repeats.min()), None))
        raise InputError(f"{again.place}: the document id {again.id!r} occurs twice")
    table = pa.table({"id": ids})
    with atomic(folder / "ids.arrow") as draft, pa.ipc.new_file(str(draft), table.schema) as writer:
        writer.write(table)
    numbers = np.empty(count, np.uint32)
    numbers[positions] = np.arange(count, dtype=np.uint32)
    write_array(folder / "positions.npy", positions.astype(np.uint32))
    write_array(folder / "numbers.npy", numbers)
    write_json(manifest, {"documents": count, "empty_documents": empty, "shards": shards})


class Corpus:
    def __init__(self, manifest: Path) -> None:
        facts = read_json(manifest)
        self.folder = manifest.parent
        self.size: int = facts["documents"]
        self.empty_documents: int = facts["empty_documents"]
        self.shards: int = facts["shards"]

    @cached_property
    def ids(self) -> pa.Array:
        """Document ids by number."""
        return _mapped(self.folder / "ids.arrow")["id"].chunk(0)

    def ids_of(self, numbers: np.ndarray) -> list[str]:
        return self.ids.take(numbers).to_pylist()

    def numbers_of(self, ids: Sequence[str]) -> np.ndarray:
        """The number of each id, or -1 where the corpus lacks it."""
        wanted = pa.array(ids, pa.large_string())
        # Hashing the few wanted ids takes far less memory than hashing the corpus's.
        present = np.flatnonzero(pc.is_in(self.ids, wanted).to_numpy(zero_copy_only=False))
        found = pc.index_in(wanted, self.ids.take(present)).fill_null(-1).to_numpy()
        return np.append(present, -1)[found]

    def numbers(self) -> np.ndarray:
        """The number of each document, in the order in which they were read."""
        return np.load(self.folder / "numbers.npy", mmap_mode="r")

    def shard_numbers(self, shard: int) -> np.ndarray:
        """The number of the document in each row of a shard."""
        return np.array(self.numbers()[shard :: self.shards])

    def by_shard(self, numbers: np.ndarray) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
        """Yield a shard, the places in `numbers` that it holds, and their rows in it."""
        positions = np.load(self.folder / "positions.npy", mmap_mode="r")[numbers]
        rows, shards = np.divmod(positions, self.shards)
        for shard in np.unique(shards).tolist():
            places = np.flatnonzero(shards == shard)
            yield shard, places, rows[places]

    def shard_table(self, shard: int) -> pa.Table:
        """The columns title and text."""
        return _mapped(_text_file(self.folder, shard))

    def text_blocks(self, shard: int) -> Iterator[pa.ChunkedArray]:
        table = self.shard_table(shard)
        return (
            whole_texts(table[start : start + _BLOCK]) for start in range(0, len(table), _BLOCK)
        )

    def require(self, ids: Sequence[str]) -> np.ndarray:
        """The numbers of documents that a run retrieved, which the corpus must have."""
        numbers = self.numbers_of(ids)
        if (absent := np.flatnonzero(numbers < 0)).size:
            raise InputError(
                f"the corpus lacks {len(absent):,} retrieved documents, such as {ids[absent[0]]!r}"
            )
        return numbers

    def texts_of(self, numbers: np.ndarray) -> list[str]:
        texts = np.empty(len(numbers), object)
        for shard, places, rows in self.by_shard(numbers):
            texts[places] = whole_texts(self.shard_table(shard).take(rows)).to_pylist()
        return texts.tolist()

    def documents(self, numbers: np.ndarray | None = None) -> Iterator[Text]:
        """Those with these numbers, or else all in the order in which they were read."""
        numbers = self.numbers() if numbers is None else numbers
        for start in range(0, len(numbers), _BLOCK):
            block = np.array(numbers[start : start + _BLOCK])
            fields: dict[int, dict[str, str]] = {}
            for shard, places, rows in self.by_shard(block):
                taken = self.shard_table(shard).take(rows).to_pylist()
                fields.update(zip(places.tolist(), taken, strict=True))
            for place, name in enumerate(self.ids_of(block)):
                yield Text(name, **fields[place])

    def copies_among(self, queries: Mapping[str, str]) -> list[str]:
        """The queries that are documents too, with the same id and text."""
        numbers = self.numbers_of(list(queries))
        namesakes = self.documents(numbers[numbers >= 0])
        return [document.id for document in namesakes if document.repeats(queries[document.id])]

    def counts(self, qrels: Qrels) -> dict[str, int]:
        """What the corpus lacks. Judgments of another corpus are an error."""
        doc_ids = list({doc: None for grades in qrels.values() for doc in grades})
        absent = int((self.numbers_of(doc_ids) < 0).sum())
        if absent == len(doc_ids):
            raise InputError(
                "no judged document is in the corpus. Its ids look like "
                f"{self.ids[0].as_py()!r}, and those in the qrels like {doc_ids[0]!r}"
            )
        return {
            "judged documents not in the corpus": absent,
            "empty documents": self.empty_documents,
        }

    def text_digests(self) -> list[str]:
        return list(map(self.text_digest, range(self.shards)))

    def text_digest(self, shard: int) -> str:
        """Of a shard's titles and texts, however they are cut into blocks."""
        hashes = []
        for column in self.shard_table(shard).columns:
            lengths, letters = hashlib.sha256(), hashlib.sha256()
            for block in filter(len, column.chunks):
                _, offsets, data = block.buffers()
                ends = np.frombuffer(offsets, "<i8")[: len(block) + 1]
                lengths.update(np.diff(ends).data)
                letters.update(data[ends[0] : ends[-1]] if data else b"")
            hashes += [lengths.digest(), letters.digest()]
        return hashlib.sha256(b"".join(hashes)).hexdigest()


def whole_texts(documents: pa.Table, separator: str = " ") -> pa.ChunkedArray:
    """Each document as retrievers read it: the title, the separator and the text."""
    choices = (pa.scalar(text, pa.large_string()) for text in ("", separator))
    between = pc.if_else(pc.equal(documents["title"], ""), *choices)
    joined = pc.binary_join_element_wise(documents["title"], documents["text"], between)
    return pc.utf8_trim_whitespace(joined)


def _strings(block: list[Text], field: str) -> pa.Array:
    # JSON can spell half of a surrogate pair, which UTF-8 cannot hold.
    encoded = [getattr(document, field).encode(errors="replace") for document in block]
    return pa.array(encoded, pa.large_binary()).view(pa.large_string())


def _text_file(folder: Path, shard: int) -> Path:
    return folder / f"texts-{shard}.arrow"


def _mapped(path: Path) -> pa.Table:
    return pa.ipc.open_file(pa.memory_map(str(path))).read_all()
