"""The numbers that the demo and the authors' release gave in release 0.1.0.

`python tests/pins.py DEMO RELEASED` renews pins.json from two results folders.
"""

import json
import sys
from importlib.metadata import version
from pathlib import Path

import pandas as pd
import pytest

PINS = Path(__file__).with_suffix(".json")


def sums_of(results):
    """Each data file's rows, and each numeric column's sum, weighted so that order counts."""
    sums = {}
    for path in sorted([*results.glob("data/*.csv"), *results.glob("data/*.parquet")]):
        table = pd.read_csv(path) if path.suffix == ".csv" else pd.read_parquet(path)
        sums[f"{path.name} rows"] = len(table)
        for name, column in table.select_dtypes(["number", "bool"]).items():
            weighted = column.abs() * (1 + table.index % 7)
            sums[f"{path.name} {name}"] = float(weighted.sum())
    return sums


def pinned(study, tolerance):
    pins = json.loads(PINS.read_text())
    if study == "demo" and pins["scipy"] != version("scipy"):
        pytest.skip("the demo is made of SciPy's docstrings, and was pinned with another version")
    return pytest.approx(pins[study], rel=tolerance)


if __name__ == "__main__":
    demo, released = (sums_of(Path(folder)) for folder in sys.argv[1:])
    pins = {"scipy": version("scipy"), "demo": demo, "released": released}
    PINS.write_text(json.dumps(pins, indent=1) + "\n")
