from dataclasses import replace

from pdqpp.evaluation.tuning import Protocol
from pdqpp.reporting.exhibits import file_names, of_study
from pdqpp.reporting.outline import Outline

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
