"""Counting terms: stemmed content words."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Self, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from scipy import sparse

from pdqpp.errors import InputError, first_line
from pdqpp.storage import atomic
from pdqpp.text.words import content_words, stems

Texts: TypeAlias = Sequence[str] | pa.Array | pa.ChunkedArray
FORMAT_VERSION = 1
_BLOCK = 50_000  # texts counted at once


@lru_cache(maxsize=300_000)  # the common pieces come again in every block
def _words_of(piece: str) -> tuple[str, ...]:
    return tuple(content_words(piece))


def count_terms(texts: Texts) -> tuple[list[str], sparse.csr_array]:
    """An alphabetical vocabulary, and a texts × terms array of counts."""
    # Arrow cuts at spaces; Python then analyses each distinct piece once, not each occurrence.
    pieces = pc.ascii_split_whitespace(_as_array(texts))
    occurrences = pieces.values.dictionary_encode()
    analysed = list(map(_words_of, occurrences.dictionary.to_pylist()))
    found = pa.array(chain.from_iterable(analysed), pa.large_string()).dictionary_encode()
    terms = stems(found.dictionary.to_pylist())
    vocabulary = sorted(set(terms))
    column = {term: at for at, term in enumerate(vocabulary)}
    columns = np.array([column[term] for term in terms], np.int32)[found.indices.to_numpy()]
    by_text = _ones(occurrences.indices.to_numpy(), pieces.offsets.to_numpy(), len(analysed))
    by_piece = _ones(columns, np.cumsum([0, *map(len, analysed)]), len(vocabulary))
    return vocabulary, by_text @ by_piece


@dataclass(frozen=True)
class TermStatistics:
    """How often each term occurs in a corpus."""

    table: pa.Table  # term, df, cf
    documents: int

    @classmethod
    def count(cls, texts: Iterable[str]) -> Self:
        """Read the corpus once. Memory grows with the vocabulary only."""
        if isinstance(texts, str | Mapping):  # either would be counted without complaint
            raise InputError(f"give the texts of the corpus, not one {type(texts).__name__}")
        stream = iter(texts)
        return cls.of_blocks(iter(lambda: list(islice(stream, _BLOCK)), []))

    @classmethod
    def of_blocks(cls, blocks: Iterable[Texts]) -> Self:
        return cls.merge(map(cls._of_block, blocks))

    @classmethod
    def merge(cls, parts: Iterable[Self]) -> Self:
        tables, documents, merged_rows = [cls._of_block([]).table], 0, 0
        for part in parts:
            tables.append(part.table)
            documents += part.documents
            # Summing only when the rows have doubled keeps the total work linear.
            if sum(map(len, tables)) > 2 * merged_rows:
                tables = [_summed(tables)]
                merged_rows = len(tables[0])
        return cls(_summed(tables).sort_by("term"), documents)

    @classmethod
    def _of_block(cls, texts: Texts) -> Self:
        vocabulary, counts = count_terms(texts)
        df = np.bincount(counts.indices, minlength=len(vocabulary))
        cf = counts.sum(axis=0, dtype=np.int64)
        terms = pa.array(vocabulary, pa.large_string())
        return cls(pa.table({"term": terms, "df": df, "cf": cf}), len(texts))

    @cached_property
    def tokens(self) -> int:
        return int(self.table["cf"].to_numpy().sum())

    def frequencies(self, terms: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """Document and collection frequencies, 0 for unseen terms."""
        rows, frequencies = self._lookup
        df, cf = frequencies[:, [rows.get(term, -1) for term in terms]]
        return df, cf

    @cached_property
    def _lookup(self) -> tuple[dict[str, int], np.ndarray]:
        rows = {term: row for row, term in enumerate(self.table["term"].to_pylist())}
        return rows, np.array([np.append(self.table[n].to_numpy(), 0) for n in ("df", "cf")])

    def save(self, path: Path | str) -> None:
        facts = {"documents": str(self.documents), "format_version": str(FORMAT_VERSION)}
        with atomic(Path(path)) as draft:
            pq.write_table(self.table.replace_schema_metadata(facts), draft)

    @classmethod
    def load(cls, path: Path | str) -> Self:
        try:
            table = pq.ParquetFile(path).read()
        except pa.ArrowInvalid as error:
            raise InputError(f"{path} does not hold term statistics: {first_line(error)}") from None
        facts = table.schema.metadata or {}
        if b"format_version" not in facts:
            raise InputError(f"{path} was not written by TermStatistics.save")
        if (version := facts[b"format_version"].decode()) != str(FORMAT_VERSION):
            raise InputError(f"{path} has format version {version}; upgrade pdqpp to read it")
        return cls(table.replace_schema_metadata(), int(facts[b"documents"]))


def _summed(tables: list[pa.Table]) -> pa.Table:
    both = pa.concat_tables(tables)
    terms = both["term"].combine_chunks().dictionary_encode()
    sums = {
        name: np.bincount(terms.indices.to_numpy(), both[name].to_numpy()).astype(np.int64)
        for name in ("df", "cf")
    }
    return pa.table({"term": terms.dictionary, **sums})


def _as_array(texts: Texts) -> pa.Array:
    if isinstance(texts, pa.ChunkedArray):
        return texts.combine_chunks()
    return pa.array(texts, pa.large_string())


def _ones(columns: np.ndarray, offsets: np.ndarray, width: int) -> sparse.csr_array:
    data = np.ones(len(columns), np.int32)
    return sparse.csr_array((data, columns, offsets), shape=(len(offsets) - 1, width))
