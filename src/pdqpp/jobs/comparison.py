"""comparison.csv: each retriever's accuracy and speed, and each collection's kind of text."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from pdqpp.collections.corpus import Corpus
from pdqpp.collections.topics import Topics
from pdqpp.formats.tidy import write_csv
from pdqpp.retrieval.pool import Pool
from pdqpp.storage import read_json
from pdqpp.studies.accuracy import accuracies
from pdqpp.studies.profile import profile

_COLUMNS = "collection retriever subject measure value low high n"
_PROFILED = 200_000  # passages; a larger corpus is sampled


def gather(plan: dict[str, Any], out: list[Path]) -> None:
    rows, profiled = [], set()
    for cell in plan["cells"]:
        files = {name: Path(file) for name, file in cell["files"].items()}
        topics, run = Topics.load(files["topics"]), Pool.load(files["pool"]).as_run()
        found = list(accuracies(run, topics.qrels, cell["relevant_from"], plan["alpha"]))
        if stages := [read_json(files[s]) for s in ("encoding", "search", "ranking") if s in files]:
            milliseconds = 1000 * sum(stage["seconds"] for stage in stages)
            found.append({"measure": "ms-per-query", "value": milliseconds, "n": stages[0]["n"]})
        names = {"collection": cell["collection"]}
        rows += [names | {"retriever": cell["retriever"], "subject": "run"} | r for r in found]
        if cell["collection"] not in profiled:
            profiled.add(cell["collection"])
            rows += [names | row for row in _profiles(topics, files.get("corpus"), plan["seed"])]
    write_csv(out[0], _COLUMNS.split(), rows)


def _profiles(topics: Topics, manifest: Path | None, seed: int) -> Iterator[dict[str, Any]]:
    texts = {"queries": list(topics.queries.values()), "passages": []}
    if manifest:
        corpus = Corpus(manifest)
        sample = np.random.default_rng(seed).permutation(corpus.size)[:_PROFILED]
        texts["passages"] = corpus.texts_of(np.sort(sample))
    for subject, some in texts.items():
        for measure, value in profile(some).items():
            yield {"subject": subject, "measure": measure, "value": value, "n": len(some)}
