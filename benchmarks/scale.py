"""The workflow on random vectors of MS MARCO's number. It needs 22 GB in the temporary folder."""

import re
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import yaml

from benchmarks.timing import measure_command, show

ROWS, DIMENSION, QUERIES = 8_841_823, 384, 43
PREDICTORS = "DCNQC DCSMV DCWIG RV DM DenseQPP PDD R-PDQPP Q-PDQPP D-PDQPP PDQPP"

rng = np.random.default_rng(0)
with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    docs = np.lib.format.open_memmap(folder / "doc.npy", "w+", np.float16, (ROWS, DIMENSION))
    for block in np.array_split(docs, 200):
        block[:] = (rng.random(block.shape, np.float32) - 0.5) / 5
    np.save(folder / "query.npy", docs[:QUERIES] + rng.normal(0, 0.25, (QUERIES, DIMENSION)))
    del docs, block
    for side, count in (("doc", ROWS), ("query", QUERIES)):
        (folder / f"{side}.txt").write_text("\n".join(map(str, range(count))))
    (folder / "qrels").write_text("".join(f"{at} 0 {at} 1\n" for at in range(QUERIES)))
    vectors = {f"{side}_vectors": f"{side}.npy" for side in ("doc", "query")}
    config = {
        "experiment": {
            "collections": ["big"],
            "retrievers": ["random"],
            "predictors": PREDICTORS.split(),
        },
        "predictors": {"DenseQPP": {"grid": {"sigma": [0.05]}}},
        "collections": {"big": {"qrels": "qrels"}},
        "retrievers": {"random": vectors | {"doc_ids": "doc.txt", "query_ids": "query.txt"}},
    }
    (folder / "big.yaml").write_text(yaml.safe_dump(config))
    arguments = "-m pdqpp run --cores 2 --configfile big.yaml"
    show(f"{ROWS:,} × {DIMENSION}, all processes", measure_command(*arguments.split(), cwd=folder))
    seconds = Counter()
    for log in folder.glob("results/demo/logs/**/*.log"):
        job, took = re.match(r"(\S+) took (\S+)", log.read_text()).groups()
        seconds[job] += float(took)
    print("  job seconds:", ", ".join(f"{job} {took:.0f}" for job, took in seconds.most_common(6)))
