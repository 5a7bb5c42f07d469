"""Query performance prediction. Start with `pdqpp.predict`."""

from typing import TYPE_CHECKING, Any

from pdqpp.api import predict
from pdqpp.errors import InputError
from pdqpp.predictors.declaration import predictor

if TYPE_CHECKING:
    from pdqpp.text.counts import TermStatistics

__all__ = ["InputError", "TermStatistics", "predict", "predictor"]


def __getattr__(name: str) -> Any:
    if name == "TermStatistics":  # late, because it loads Arrow and SciPy
        from pdqpp.text.counts import TermStatistics

        return TermStatistics
    raise AttributeError(f"module 'pdqpp' has no attribute {name!r}")
