"""Query performance prediction. Start with `pdqpp.predict`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pdqpp.api import predict
from pdqpp.errors import InputError
from pdqpp.predictors.declaration import predictor

if TYPE_CHECKING:
    from pdqpp.calibration.calibrator import Calibrator
    from pdqpp.retrieval.reranker import Reranker
    from pdqpp.text.counts import TermStatistics

__all__ = ["Calibrator", "InputError", "Reranker", "TermStatistics", "predict", "predictor"]
# Imported late, because they load Arrow, SciPy or torch.
_LATE = {
    "Calibrator": "calibration.calibrator",
    "Reranker": "retrieval.reranker",
    "TermStatistics": "text.counts",
}


def __getattr__(name: str) -> Any:
    if name in _LATE:
        return getattr(import_module(f"pdqpp.{_LATE[name]}"), name)
    raise AttributeError(f"module 'pdqpp' has no attribute {name!r}")
