"""What the companion studies read of a cell."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from pdqpp.formats.predictions import Predictions


def read_predicted(file: str, truth: Mapping[str, float]) -> tuple[str, np.ndarray]:
    """A predictor's one setting, and its values in the order of `truth`."""
    predictions = Predictions.load(Path(file))
    (setting,), (values,) = predictions.settings, predictions.for_queries(list(truth))
    return setting, values
