"""What predictors are judged against."""

from pathlib import Path

from pdqpp.storage import read_json


def read_truth(effectiveness: Path | str) -> dict[str, float]:
    """The target metric by query id. `runs.effectiveness` writes it before any other metric."""
    return next(iter(read_json(Path(effectiveness)).values()))
