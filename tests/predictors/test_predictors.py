"""Every predictor's whole grid against its formula, read literally."""

import math
from itertools import product

import literal
import numpy as np
import pyarrow.parquet as pq
import pytest
from formulas import PAPER, RELEASED, World
from hypothesis import given
from hypothesis import strategies as st

import pdqpp
from pdqpp.formats.release import Release, read_released_predictions
from pdqpp.formats.runs import read_run
from pdqpp.formats.texts import read_queries
from pdqpp.predictors.registry import built_in, find
from pdqpp.predictors.scoring import score_query

DEPTHS = [3, 7, 30]


FORMULAS = {"paper": PAPER, "released": RELEASED}
VALUES = {"k": DEPTHS, "h": DEPTHS, "l": [4, 30], "x": [0.1, 0.9], "sigma": [0.1, 0.6]}


def check(world, name, form):
    grid = {parameter: VALUES[parameter] for parameter in find(name).parameters}
    expected = [FORMULAS[form][name](world, *setting) for setting in product(*grid.values())]
    assert not np.isnan(expected).all()
    predictor = find(name).in_form(form)
    found = score_query(predictor, grid, world.evidence(predictor), world.depth)
    np.testing.assert_allclose(found, expected, rtol=1e-8)


@pytest.mark.parametrize(("form", "name"), [(f, name) for f in FORMULAS for name in FORMULAS[f]])
def test_grid_equals_formula(form, name):
    for seed in range(3):
        check(World(seed), name, form)


def test_every_released_form_has_a_formula_here():
    assert {one.name for one in built_in().values() if one.forms} == set(RELEASED)


@given(st.integers(0, 10_000), st.sampled_from([0.0, 1.0, 30.0]))
def test_pdqpp_equals_its_projections(seed, offset):
    rng = np.random.default_rng(seed)
    query, docs = rng.normal(offset, 1, 6), rng.normal(offset, 1, (rng.integers(2, 25), 6))
    docs = docs[np.argsort(-docs @ query)]
    k, h, l = rng.integers([1, 2, 2], 30).tolist()
    found = pdqpp.predict("PDQPP", query=query, docs=docs, k=k, h=h, l=l)
    assert found == pytest.approx(literal.pdqpp(query, docs, docs[:k], h, l), rel=1e-8)


@pytest.mark.parametrize(
    ("name", "scores", "expected"),
    [
        ("NQC", [0.3, 0.1, -0.1], math.sqrt(0.08 / 3) / 0.1),
        ("NQC", [-1, -2, -3], math.sqrt(2 / 3) / 2),
        ("NQC", [0.3, -0.1, -0.2], math.nan),
        ("NQC", [2, 2, 2], 0),
        ("SMV", [0.3, 0.1, -0.1], math.nan),
        ("SMV", [1, 0], math.nan),
        ("SMV", [-1, -2, -3], (math.log(2) + 3 * math.log(1.5)) / 6),
        ("SD", [710.1] * 3, 0),
        ("SD", [5], math.nan),
        ("SD", [], math.nan),
        ("top-gap", [5], math.nan),
    ],
)
def test_awkward_scores(name, scores, expected):
    assert pdqpp.predict(name, scores=scores) == pytest.approx(expected, nan_ok=True)


def test_awkward_vectors_and_texts_are_undefined_or_finite():
    query, same = [1.0, 2.0], [[0.3, 0.7]] * 9
    assert math.isnan(pdqpp.predict("PDQPP", query=query, docs=same))
    assert math.isnan(pdqpp.predict("PDQPP", query=query, docs=[[1, 1], [0, 0]]))
    assert math.isfinite(pdqpp.predict("RV", query=query, docs=[[1.0, 5.0]]))
    assert math.isnan(pdqpp.predict("WIG", scores=[3, 2, 1], text="to be or not", k=1))
    statistics = pdqpp.TermStatistics.count(["", "fish", *["chips"] * 20])
    given = {"text": "the", "statistics": statistics, "scores": [-1, -2]}
    found = pdqpp.predict("Clarity", doc_texts=["", "fish"], **given)
    assert found == pytest.approx(math.log(21))
    assert math.isnan(pdqpp.predict("Clarity", doc_texts=["", ""], **given))


def test_log_likelihoods_weigh_by_softmax():
    world = World(0)
    given = {"text": "", "doc_texts": world.doc_texts, "statistics": world.statistics, "k": 7}
    expected = world.language.clarity(world.scores, world.doc_texts, 7)
    assert pdqpp.predict("Clarity", scores=np.log(world.scores) - 9, **given) == pytest.approx(
        expected
    )


@pytest.mark.parametrize("name", ["SD", "n-sigma", "NQC", "SMV"])
@pytest.mark.parametrize("cell", [("dl19", "ance"), ("dl20", "minilm-l12"), ("dl-hard", "tas-b")])
def test_equals_the_authors_released_scores(authors_release, test_data, name, cell):
    release = Release(authors_release, None)
    run = read_run(release.run(*cell))
    texts = read_queries(test_data / "trec-dl" / f"{cell[0]}.topics.tsv")
    theirs = read_released_predictions(release.predictions(*cell, name), name)
    batch = {
        "scores": [run[q].scores for q in theirs.query_ids],
        "text": [texts[q] for q in theirs.query_ids],
    }
    for setting, expected in zip(theirs.settings, theirs.values, strict=True):
        chosen = dict(part.split("=") for part in setting.split(","))
        np.testing.assert_allclose(pdqpp.predict(name, **batch, **chosen), expected, rtol=1e-9)


@pytest.mark.parametrize("form", ["paper", "released"])
def test_float32_vectors_are_scored_in_float64_and_left_alone(form):
    rng = np.random.default_rng(0)
    docs = rng.normal(1, 0.1, (120, 16)).astype(np.float32)
    given = {"query": rng.normal(1, 1, 16), "text": "two words", "bm25": np.arange(120)}
    docs = docs[np.argsort(-docs @ given["query"])]
    docs.flags.writeable = False
    names = [one.name for one in built_in().values() if "docs" in one.needs]
    for name in [name for name in names if name != "Fusion-CE"]:
        narrow, wide = (
            pdqpp.predict(name, docs=d, form=form, **given) for d in (docs, docs.tolist())
        )
        assert narrow == pytest.approx(wide, rel=1e-11), name


def test_term_statistics_come_back_from_their_file_and_no_other(tmp_path):
    pdqpp.TermStatistics.count(["red red dog", "red"]).save(tmp_path / "terms")
    loaded = pdqpp.TermStatistics.load(tmp_path / "terms")
    assert (loaded.documents, *map(list, loaded.frequencies(["red"]))) == (2, [2], [3])
    for facts, message in [({}, "not written by"), ({"format_version": "2"}, "upgrade pdqpp")]:
        pq.write_table(loaded.table.replace_schema_metadata(facts), tmp_path / "terms")
        with pytest.raises(pdqpp.InputError, match=message):
            pdqpp.TermStatistics.load(tmp_path / "terms")
    with pytest.raises(pdqpp.InputError, match="not one dict"):
        pdqpp.TermStatistics.count({"d1": "red dog"})


def test_the_released_wig_is_undefined_without_results():
    given = {"text": "dog", "doc_texts": [], "statistics": pdqpp.TermStatistics.count(["dog"])}
    assert math.isnan(pdqpp.predict("WIG", form="released", **given))
    assert pdqpp.predict("SIDF", **given) == 0
