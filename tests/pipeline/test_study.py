"""A whole study on given vectors and a given run, with names and texts that are hard to print."""

import json
import os
import shutil
import subprocess

import literal
import numpy as np
import pandas as pd
import pytest
from support import Workflow, command, make_collection, make_vectors, read_rows, write

NASTY = "n(σ%)_v2 <b>$x$ & 中"
OWN = """
def spread(scores, k=10):
    return scores[0] - scores[:k][-1]
"""


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a folder; $(with) 'quirks'")
    toy = make_collection(folder / "my data")
    queries = [json.loads(line) for line in (toy / "queries.jsonl").read_text().splitlines()]
    lines = [json.dumps(query | {"text": f"=1+1 <b>$\\x$ {query['text']}"}) for query in queries]
    write(toy / "queries.jsonl", "\n".join([*lines, '{"_id": "unjudged", "text": "bab"}']))
    rng = np.random.default_rng(0)
    given = [f"q{q} Q0 d{d} 0 {-rng.random()} t\n" for q in range(1, 18) for d in range(20)]
    write(folder / "own.py", OWN)
    workflow = Workflow(
        folder,
        {
            "name": "mine",
            "experiment": {
                "collections": ["toy"],
                "retrievers": ["dense", "given"],
                "predictors": ["SD", "Clarity", "DenseQPP", "PDD", "PDQPP", "own:spread", NASTY],
            },
            "collections": {"toy": {"path": "my data", "shards": 2}},
            "retrievers": {
                "dense": make_vectors(toy),
                "given": {"run": write(toy / "run", "".join(given))},
            },
            "predictors": {"own:spread": {"grid": {"k": [2, 5]}}, NASTY: {"function": "NQC"}},
            "sweeps": {"PDQPP": {"k": [1, 5]}},
        },
    )
    workflow.output = workflow.run()
    return workflow


def test_it_ends_by_pointing_to_the_results(study):
    assert "results/mine/report.html" in study.output and "| Predictor" in study.output


def test_quality_follows_from_the_public_files(study):
    predictions = pd.read_parquet(study.results / "data" / "predictions.parquet")
    assert list(predictions) == [
        "collection",
        "retriever",
        "predictor",
        "setting",
        "query_id",
        "prediction",
    ]
    truth = {
        r["query_id"]: float(r["value"])
        for r in study.rows("effectiveness")
        if r["retriever"] == "dense"
    }
    own = predictions.query("retriever == 'dense' and predictor == 'PDQPP'")
    assert own["setting"].nunique() == 49 and "k=5,h=50,l=10" in set(own["setting"])
    grid = [
        rows.set_index("query_id")["prediction"][list(truth)].to_numpy()
        for _, rows in own.groupby("setting", sort=False)
    ]
    quality = {(r["retriever"], r["predictor"], r["measure"]): r for r in study.rows("quality")}
    expected = literal.tuned("pearson", grid, np.array(list(truth.values())))
    assert float(quality["dense", "PDQPP", "pearson"]["value"]) == pytest.approx(expected)
    assert {row["top_group"] for row in quality.values()} <= {"true", "false"}
    assert ("given", "own:spread", "kendall") in quality and (
        "given",
        "PDQPP",
        "kendall",
    ) not in quality
    (swept,) = [
        r
        for r in study.rows("sweeps")
        if (r["parameter"], r["at"], r["measure"]) == ("k", "5", "pearson")
    ]
    assert float(swept["value"]) == pytest.approx(expected)


def test_the_command_agrees_with_the_workflow(study):
    done = command(
        "evaluate",
        "--run",
        "my data/run",
        "--qrels",
        "my data/qrels/test.tsv",
        "--format=csv",
        cwd=study.folder,
    )
    ours = {
        (r["measure"], r["value"])
        for r in study.rows("quality")
        if (r["retriever"], r["predictor"]) == ("given", "SD")
    }
    theirs = read_rows(write(study.folder / "out.csv", done.stdout))
    assert ours == {(r["measure"], r["value"]) for r in theirs if r["predictor"] == "SD"}


def test_what_was_dropped_is_counted(study):
    counts = {(r["retriever"], r["what"], r["predictor"]): r["count"] for r in study.rows("counts")}
    assert counts["given", "queries evaluated", ""] == "16"
    assert counts["given", "queries in the run without judgments, dropped", ""] == "2"
    assert counts["given", "judged queries without results, scored 0", ""] == "1"
    assert counts["given", "undefined predictions", "SD"] == "1"
    assert counts["dense", "queries without judgments, dropped", ""] == "1"


def test_tables_mark_what_the_numbers_say(study):
    lines = (study.results / "tables" / "quality-dense.md").read_text().splitlines()
    shown = [line.split(" | ")[1].strip() for line in lines[4:]]
    rows = [
        r for r in study.rows("quality") if (r["retriever"], r["measure"]) == ("dense", "kendall")
    ]
    best, second = sorted({round(float(r["value"]), 3) for r in rows}, reverse=True)[:2]
    for text, row in zip(shown, rows, strict=True):
        value = round(float(row["value"]), 3)
        assert f"{value:.3f}" in text
        marks = text.startswith("**"), text.startswith("<u>"), text.endswith("\\*")
        assert marks == (value == best, value == second, row["top_group"] == "true")
    assert "n/a" in (study.results / "tables" / "quality-given.md").read_text()
    assert all(row["text"].startswith("'=1+1") for row in study.rows("queries"))


def needs(program):
    return pytest.mark.skipif(
        not shutil.which(program) and "CI" not in os.environ, reason=f"needs {program}"
    )


@needs("pdflatex")
def test_the_latex_compiles(study, tmp_path):
    arguments = ["pdflatex", "-halt-on-error", f"-output-directory={tmp_path}", "all.tex"]
    done = subprocess.run(
        arguments, cwd=study.results / "tables", capture_output=True, text=True, input=""
    )
    assert done.returncode == 0, done.stdout
    assert (tmp_path / "all.pdf").stat().st_size > 10_000


@needs("chromedriver")
def test_the_report_in_a_browser(study, tmp_path):
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    quiet = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    quiet += " disable-component-update disable-sync"
    for flag in quiet.split() + ["no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(f"--{flag}")
    options.binary_location = shutil.which("chromium") or ""
    alone = shutil.copy(study.results / "report.html", tmp_path / "report.html")
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as page:
        page.get(alone.as_uri())
        assert "nDCG@10" in page.find_element("css selector", "h1").text
        assert NASTY in page.find_element("id", "table-quality-dense").text
        assert "=1+1 <b>$\\x$" in page.find_element("id", "worst").text
        assert "12345" in page.find_element("id", "provenance").text
        widths = page.execute_script("return [...document.images].map(image => image.naturalWidth)")
        assert (
            len(widths) == len(list((study.results / "figures").glob("*.png"))) and min(widths) > 0
        )
        assert page.execute_script("return performance.getEntriesByType('resource').length") == 0
        page.set_window_size(420, 800)
        assert page.execute_script("return document.documentElement.scrollWidth <= innerWidth")


def test_snakemakes_own_report(study):
    study.run("--report", "snakemake.html")
    assert "critical-difference.png" in (study.folder / "snakemake.html").read_text()


def test_cores_and_shards_change_no_number(study):
    config = study.config | {
        "name": "again",
        "cache": "other",
        "collections": {"toy": {"path": "my data"}},
    }
    again = Workflow(study.folder, config)
    again.run(
        "runs", "results/again/data/ranks.csv", "results/again/data/quality.csv", "--cores", "1"
    )
    for name in ("runs/toy/dense.trec", "data/quality.csv", "data/sweeps.csv", "data/p_values.csv"):
        assert (again.results / name).read_text() == (study.results / name).read_text()


def test_a_users_predictor_alone_is_scored_again_in_every_run(study):
    planned = study.planned()
    assert planned["predict"] == 2 and "pool" not in planned
