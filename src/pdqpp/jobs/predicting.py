"""One predictor's whole grid on one run."""

from pathlib import Path
from typing import Any

from pdqpp.errors import InputError
from pdqpp.formats.predictions import Predictions, read_predictions
from pdqpp.jobs.evidence import open_evidence
from pdqpp.predictors.declaration import settings_of
from pdqpp.predictors.registry import find
from pdqpp.predictors.scoring import score_run
from pdqpp.retrieval.pool import Pool


def predict(files: dict[str, str], settings: dict[str, Any], out: Path) -> None:
    pool = Pool.load(Path(files["pool"]))
    if "file" in files:
        given = read_predictions(Path(files["file"]))
        if pool.place_of.keys().isdisjoint(given.query_ids):
            raise InputError(
                f"{files['file']} predicts no judged query, such as {pool.query_ids[0]!r}"
            )
        given.save(out)
        return
    predictor, grid = find(settings["function"]).in_form(settings["form"]), settings["grid"]
    evidence = open_evidence(pool, files, set(predictor.needs))
    values = score_run(predictor, grid, pool.query_ids, evidence, settings["seed"])
    Predictions(settings_of(grid), pool.query_ids, values).save(out)
