"""Each retriever's accuracy and speed, and each collection's kind of text."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from pdqpp.collections.corpus import Corpus
from pdqpp.collections.topics import Topics
from pdqpp.formats.qrels import Qrels
from pdqpp.formats.runs import Run
from pdqpp.studies.comparison.accuracy import accuracies
from pdqpp.studies.comparison.profile import profile

Row = dict[str, Any]
COLUMNS = "collection retriever subject measure value low high n"
_PROFILED = 200_000  # passages; a larger corpus is sampled


def run_rows(
    run: Run, qrels: Qrels, relevant_from: int, timings: Sequence[Mapping[str, float]], alpha: float
) -> Iterator[Row]:
    """`timings` are those of the stages of answering a query."""
    yield from ({"subject": "run"} | row for row in accuracies(run, qrels, relevant_from, alpha))
    if timings:
        value = 1000 * sum(stage["seconds"] for stage in timings)
        yield {"subject": "run", "measure": "ms-per-query", "value": value, "n": timings[0]["n"]}


def profile_rows(topics: Topics, corpus: Corpus | None, seed: int) -> Iterator[Row]:
    texts = {"queries": list(topics.queries.values()), "passages": []}
    if corpus:
        sample = np.random.default_rng(seed).permutation(corpus.size)[:_PROFILED]
        texts["passages"] = corpus.texts_of(np.sort(sample))
    for subject, some in texts.items():
        for measure, value in profile(some).items():
            yield {"subject": subject, "measure": measure, "value": value, "n": len(some)}
