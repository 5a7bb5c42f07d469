"""Drawing every figure."""

from pathlib import Path

from pdqpp.reporting.figures.critical_difference import critical_difference
from pdqpp.reporting.figures.decisions import abstention, routing
from pdqpp.reporting.figures.drawing import Drawing, styled
from pdqpp.reporting.figures.geometry import geometry
from pdqpp.reporting.figures.judged import judged
from pdqpp.reporting.figures.scatter import predicted_against_actual
from pdqpp.reporting.figures.sweep import sweep
from pdqpp.reporting.results import Results


def draw(study: Path, quality: Path, out: list[Path]) -> None:
    results = Results(study, quality.parent)
    with styled():
        for stem in dict.fromkeys(path.with_suffix("") for path in out):
            _drawing(results, stem.name).save(stem)


def _drawing(results: Results, name: str) -> Drawing:
    if name.startswith("sweep-"):
        return sweep(results, name.removeprefix("sweep-"))
    return {
        "critical-difference": lambda: critical_difference(results, "queries"),
        "critical-difference-as-published": lambda: critical_difference(results, "cells"),
        "geometry": lambda: geometry(results),
        "judged": lambda: judged(results),
        "predicted-against-actual": lambda: predicted_against_actual(results),
        "abstention": lambda: abstention(results),
        "routing": lambda: routing(results),
    }[name]()
