from dataclasses import replace

from support import write

from pdqpp.evaluation.tuning import Protocol
from pdqpp.reporting.exhibits import file_names, of_study
from pdqpp.reporting.figures.sweep import sweep
from pdqpp.reporting.outline import Outline
from pdqpp.reporting.results import Results

SMALL = Outline(
    collections=["a"],
    retrievers=["r"],
    labels={},
    tables={"main": []},
    metric="AP",
    measures=["kendall"],
    protocol=Protocol(),
    alpha=0.05,
)


def names(folder, outline):
    return [one.name for one in of_study(folder, outline)]


def test_a_study_has_the_exhibits_that_apply_in_the_reports_order():
    assert names("tables", SMALL) == ["summary", "effectiveness", "quality-r"]
    large = replace(SMALL, collections=["a", "b"], tables={"main": [], "x": []}, swept=["k", "h"])
    assert names("tables", large)[3:] == ["side-x", "transfer"]
    assert names("figures", large)[:4] == ["critical-difference", "judged", "sweep-k", "sweep-h"]
    assert file_names(of_study("tables", SMALL)[:1]) == [
        f"tables/summary.{s}" for s in ("tex", "md", "csv")
    ]


def test_a_sweep_that_is_undefined_throughout_is_still_drawn(tmp_path):
    rows = "".join(f"a,r,PDQPP,h,{at},kendall,,,\n" for at in (5, 1000))
    header = "collection,retriever,predictor,parameter,at,measure,value,low,high\n"
    results = Results(SMALL, {"sweeps": write(tmp_path / "sweeps.csv", header + rows)})
    drawing = sweep.make(results, subject="h")
    drawing.save(tmp_path / "sweep")
    assert [text.get_text() for text in drawing.figure.axes[0].texts] == ["undefined"]
