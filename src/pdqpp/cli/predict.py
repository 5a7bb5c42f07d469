"""`pdqpp predict`"""

import sys
from argparse import Namespace

import numpy as np

from pdqpp.cli.inputs import Inputs, note, open_run
from pdqpp.errors import InputError
from pdqpp.predictors.registry import find


def main(options: Namespace) -> None:
    predictor = find(options.predictor).in_form(options.form)
    setting = predictor.setting(chosen_parameters(options.set))
    run = open_run(options.run, options)
    values = Inputs(options, run, list(run)).predict(predictor, setting).values[0]
    sys.stdout.writelines(
        f"{q}\t{value!r}\n" for q, value in zip(run, values.tolist(), strict=True)
    )
    if undefined := np.isnan(values).sum():
        note(f"{predictor.name} is undefined (nan) for {undefined} of {len(run)} queries")


def chosen_parameters(assignments: list[str]) -> dict[str, str]:
    chosen: dict[str, str] = {}
    for assignment in filter(None, ",".join(assignments).split(",")):
        name, equals, value = assignment.partition("=")
        if not equals:
            raise InputError(f"--set takes NAME=VALUE, such as k=100, not {assignment!r}")
        if chosen.setdefault(name.strip(), value.strip()) != value.strip():
            raise InputError(f"--set gives {name.strip()} two values")
    return chosen
