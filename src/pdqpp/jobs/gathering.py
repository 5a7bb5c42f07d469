"""Collecting the cells into the tidy tables under `data/`."""

import platform
import re
from importlib.metadata import distributions, requires
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from pdqpp.collections.topics import Topics
from pdqpp.formats.predictions import Predictions
from pdqpp.formats.tidy import write_csv
from pdqpp.storage import atomic, read_json, write_json

Cells = list[dict[str, Any]]  # collection, retriever, and the cell's files by name
_CELL = ["collection", "retriever"]
_PREDICTION_SCHEMA = pa.schema(
    [(name, pa.string()) for name in (*_CELL, "predictor", "setting", "query_id")]
    + [("prediction", pa.float64())]
)


def list_cells(cells: Cells, outline: dict[str, Any], out: Path) -> None:
    """Later jobs read the study's shape from this file."""
    write_json(out, {"cells": cells, "outline": outline})


def results(study: Path, quality: Path) -> None:
    """Write `quality` and the tables beside it."""
    cells, outline, out = read_json(study)["cells"], read_json(study)["outline"], quality.parent
    tables: dict[str, list[dict[str, Any]]] = {
        name: [] for name in ("effectiveness", "comparisons", "sweeps", "outcomes", "counts")
    }
    queries = {}
    for cell in cells:
        tuned = read_json(Path(cell["tuned"]))
        counts = read_json(Path(cell["checked"])) | read_json(Path(cell["counts"]))
        rows = {
            "effectiveness": [
                {"query_id": query_id, "metric": metric, "value": value}
                for metric, values in read_json(Path(cell["effectiveness"])).items()
                for query_id, value in values.items()
            ],
            "comparisons": tuned["quality"],
            "sweeps": tuned["sweeps"],
            "outcomes": tuned["outcomes"],
            "counts": [{"what": what, "count": count} for what, count in counts.items()]
            + [
                {"predictor": name, "what": "undefined predictions", "count": count}
                for name, count in tuned["undefined"].items()
            ],
        }
        for name, some in rows.items():
            tables[name] += [{key: cell[key] for key in _CELL} | row for row in some]
        queries[cell["collection"]] = Topics.load(Path(cell["topics"])).queries

    # A predictor's row in quality.csv comes from the first table that has it.
    first: dict[tuple[str, ...], dict[str, Any]] = {}
    for row in tables["comparisons"]:
        first.setdefault(tuple(row[key] for key in (*_CELL, "predictor", "measure")), row)
    tables["quality"] = list(first.values())
    tables["judged"] = [row for row in tables["effectiveness"] if row["metric"] == "Judged@10"]
    tables["effectiveness"] = [
        r for r in tables["effectiveness"] if r["metric"] == outline["metric"]
    ]
    scores = "predictor measure value top_group low high queries setting"
    scores += " split_top_group" * outline["split_level"]
    columns = {
        "effectiveness": "query_id metric value",
        "judged": "query_id metric value",
        "quality": scores,
        "comparisons": f"table {scores}",
        "sweeps": "predictor parameter at measure value low high",
        "outcomes": "predictor query_id prediction actual rank_error",
        "counts": "predictor what count",
    }
    for name, names in columns.items():
        write_csv(out / f"{name}.csv", [*_CELL, *names.split()], tables[name])
    texts = (
        {"collection": collection, "query_id": query_id, "text": text}
        for collection, asked in queries.items()
        for query_id, text in asked.items()
    )
    write_csv(out / "queries.csv", ["collection", "query_id", "text"], texts)


def predictions(study: Path, out: Path) -> None:
    """The settings that tuning chose among; those that only a sweep reads are left out.

    A fitted predictor has its held-out predictions instead, with a setting for each repetition.
    """
    with atomic(out) as draft, pq.ParquetWriter(draft, _PREDICTION_SCHEMA) as writer:
        for cell in read_json(study)["cells"]:
            tuned = read_json(Path(cell["tuned"]))
            among = tuned["settings"]
            for (name, settings), file in zip(among.items(), cell["predictions"], strict=True):
                scored = Predictions.load(Path(file)).select(settings)
                if fitted := tuned["fitted"].get(name):
                    settings = fitted["settings"]
                    scored = Predictions(settings, fitted["query_ids"], np.array(fitted["values"]))
                rows, queries = np.indices(scored.values.shape).reshape(2, -1)
                labels = [pa.repeat(v, len(rows)) for v in (*(cell[key] for key in _CELL), name)]
                columns = [pa.array(settings).take(rows), pa.array(scored.query_ids).take(queries)]
                values = pa.array(scored.values.ravel(), from_pandas=True)
                writer.write(pa.table([*labels, *columns, values], schema=_PREDICTION_SCHEMA))


def provenance(config: dict[str, Any], models: list[Path], out: Path) -> None:
    needed = [line for line in requires("pdqpp") or [] if "extra ==" not in line]
    wanted = {"pdqpp", "faiss-gpu", *(re.split(r"[<>=]", line)[0] for line in needed)}
    installed = {one.name.lower().replace("_", "-"): one.version for one in distributions()}
    versions = {name: installed[name] for name in sorted(wanted & installed.keys())}
    revisions = {facts["name"]: facts["revision"] or "local" for facts in map(read_json, models)}
    software = {"python": platform.python_version(), **versions}
    write_json(out, {"versions": software, "model revisions": revisions, "config": config})
