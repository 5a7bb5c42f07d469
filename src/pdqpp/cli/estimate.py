"""`pdqpp estimate`"""

import math
import sys
from argparse import Namespace

from pdqpp.calibration.calibrator import Calibrator, Recipe
from pdqpp.calibration.system import Search
from pdqpp.cli.inputs import Inputs, note, open_run
from pdqpp.errors import within
from pdqpp.formats.tidy import dump_csv


def main(options: Namespace) -> None:
    calibrator, run = Calibrator.load(options.calibrator), open_run(options.run, options)
    recipe, options.seed = calibrator.recipe, calibrator.recipe.seed
    searches = searches_of(Inputs(options, run, list(run)), recipe)
    with within(str(options.run)):
        estimates = calibrator.estimates(options.retriever, searches)
    columns = ["query_id", "prediction", "percentile"]
    columns += ["expected", "low", "high"] if calibrator.curve else []
    rows = ({"query_id": q, **vars(one)} for q, one in zip(run, estimates, strict=True))
    dump_csv(sys.stdout, columns, rows)
    if undefined := sum(math.isnan(one.prediction) for one in estimates):
        note(f"{recipe.predictor} is undefined for {undefined} of {len(run)} queries")


def searches_of(inputs: Inputs, recipe: Recipe) -> list[Search]:
    values = inputs.predict(recipe.function, recipe.grid).values
    needs = {"scores"} | {"query"}.intersection(recipe.function.needs)
    searches = []
    for q, column in zip(inputs.query_ids, values.T, strict=True):
        evidence = {need: getattr(inputs, need)(q) for need in needs}
        searches.append(Search.of(column, evidence, len(evidence["scores"])))
    return searches
