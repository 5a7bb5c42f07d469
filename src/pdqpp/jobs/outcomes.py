"""A cell's effectiveness and predictions, as later jobs read them."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from pdqpp.formats.predictions import Predictions
from pdqpp.storage import read_json


def read_truth(effectiveness: Path | str) -> dict[str, float]:
    """The target metric by query id. `runs.effectiveness` writes it before any other metric."""
    return next(iter(read_json(Path(effectiveness)).values()))


def read_predicted(file: str, truth: Mapping[str, float]) -> tuple[str, np.ndarray]:
    """A predictor's one setting, and its values in the order of `truth`."""
    predictions = Predictions.load(Path(file))
    (setting,), (values,) = predictions.settings, predictions.for_queries(list(truth))
    return setting, values
