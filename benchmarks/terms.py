"""Corpus export, and term counts against bm25s's tokeniser (which does not count yet)."""

import tempfile
from functools import partial
from pathlib import Path

import bm25s
import Stemmer

from benchmarks.timing import measure, real_texts, show
from pdqpp.collections.corpus import Corpus, export_corpus
from pdqpp.formats.texts import read_texts
from pdqpp.text.counts import TermStatistics

passages = [" ".join(text.split()) for text in real_texts("dl19-pool")]
for count in (10_000, 250_000, 1_000_000):
    with tempfile.TemporaryDirectory() as folder:
        source, manifest = Path(folder, "corpus.tsv"), Path(folder, "corpus", "corpus.json")
        # One new word in every fourth passage lets the vocabulary grow as MS MARCO's does.
        texts = (f"{passages[at % len(passages)]} w{at // 4}" for at in range(count))
        with source.open("w", encoding="utf-8") as file:
            file.writelines(f"{at}\t{text}\n" for at, text in enumerate(texts))
        show(
            f"export {count:,}",
            measure(partial(export_corpus, partial(read_texts, source), manifest, 1)),
        )
        ours = measure(partial(TermStatistics.of_blocks, Corpus(manifest).text_blocks(0)))
        texts = Corpus(manifest).shard_table(0)["text"].to_pylist()
        stemmer = Stemmer.Stemmer("english")
        peer = measure(partial(bm25s.tokenize, texts, stemmer=stemmer, show_progress=False))
        show(f"count terms of {count:,}", ours, peer)
        del texts, peer  # the garbage collector would walk them during the next round
