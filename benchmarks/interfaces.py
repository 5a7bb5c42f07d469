"""What users wait for: the import, one call, the command, and the released tables."""

import os
import tarfile
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

import pdqpp
from benchmarks.timing import measure, measure_command, show, test_data

NQC_WITH_PANDAS = """
import sys, pandas
run = pandas.read_csv(sys.argv[1], sep=r"\\s+", header=None, dtype={0: str, 2: str})
every = run.groupby(0)[4]
print((every.head(100).groupby(run[0]).std(ddof=0) / every.mean()).to_csv())
"""

rng = np.random.default_rng(0)
show("python -c 'import pdqpp'", measure_command("-c", "import pdqpp", repeats=5))
query, docs = rng.standard_normal(768, np.float32), rng.standard_normal((100, 768), np.float32)
docs = docs[np.argsort(-docs @ query)]
calls = measure(
    lambda: [pdqpp.predict("PDQPP", query=query, docs=docs, h=100) for _ in range(1000)], 3
)
show("1000 PDQPP calls, h=100, 768 dimensions", calls)
batch = -np.sort(-rng.gamma(2, 2, (7000, 1000)))
show("NQC of a batch, 7000 × 1000", measure(lambda: pdqpp.predict("NQC", scores=batch)))

with tempfile.TemporaryDirectory() as folder:
    run, qrels = Path(folder, "run"), Path(folder, "qrels")
    for queries in (43, 7000):
        with run.open("w") as results, qrels.open("w") as judgments:
            for q in range(queries):
                ids, scores = (
                    rng.choice(8_800_000, 1000, False),
                    np.sort(rng.gamma(2, 2, 1000))[::-1],
                )
                ranked = enumerate(zip(ids.tolist(), scores.tolist(), strict=True), 1)
                results.writelines(f"{q} Q0 {doc} {at} {score} t\n" for at, (doc, score) in ranked)
                judgments.writelines(f"{q} 0 {doc} 1\n" for doc in rng.choice(ids[:30], 5, False))
        repeats = 1 if queries > 1000 else 3
        pdqpp_on = partial(measure_command, "-m", "pdqpp", repeats=repeats)
        ours = pdqpp_on("predict", "--run", run, "--predictor", "NQC")
        peer = measure_command("-c", NQC_WITH_PANDAS, run, repeats=repeats)
        show(f"pdqpp predict, {queries} × 1000", ours, peer)
        show(
            f"pdqpp evaluate, {queries} × 1000",
            pdqpp_on("evaluate", "--run", run, "--qrels", qrels),
        )

    for name in ("authors-release", "ir_datasets-home"):
        with tarfile.open(test_data() / f"{name}.tar.xz") as archive:
            archive.extractall(folder, filter="data")
    os.environ["IR_DATASETS_HOME"] = str(Path(folder, "ir_datasets"))
    released = "-m pdqpp run --cores 2 --configfile config/released.yaml --config release=."
    show("the released tables, 8 runs", measure_command(*released.split(), cwd=folder))
