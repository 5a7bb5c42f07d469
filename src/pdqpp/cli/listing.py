"""`pdqpp list`"""

from argparse import Namespace

from tabulate import tabulate

from pdqpp.pipeline.config import presets
from pdqpp.predictors.registry import built_in


def main(options: Namespace) -> None:
    config = presets()
    predictors = [
        [
            predictor.name,
            ", ".join(need for need in predictor.needs if need != "rng"),
            " ".join(f"{name}={one.default}" for name, one in predictor.parameters.items()),
        ]
        for predictor in built_in().values()
    ]
    tables = {"predictors": tabulate(predictors, ["predictor", "needs", "defaults"])}
    for section in ("retrievers", "collections"):
        rows = [
            [name, ", ".join(f"{key}: {value}" for key, value in entry.items() if key != "grades")]
            for name, entry in config[section].items()
        ]
        tables[section] = tabulate(rows, [section.removesuffix("s"), "definition"])
    print(tables[options.what] if options.what else "\n\n".join(tables.values()))
