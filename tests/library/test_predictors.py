"""Every predictor's whole grid against its formula, read literally."""

import math
from itertools import product

import literal
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pdqpp
from pdqpp.formats.release import Release, read_released_predictions
from pdqpp.formats.runs import read_run
from pdqpp.formats.texts import read_queries
from pdqpp.predictors.given import evidence_from
from pdqpp.predictors.registry import built_in, find
from pdqpp.predictors.scoring import query_rng, score_query

VOCABULARY = [f"w{number:03}" for number in range(400)]
DEPTHS = [3, 7, 30]


class World:
    """A corpus of 300 documents, and one query's top 30."""

    def __init__(self, seed, offset=2.0):
        rng = np.random.default_rng(seed)
        self.corpus = rng.normal(offset, 1, (300, 8))
        self.query = rng.normal(offset, 1, 8).astype(np.float32).astype(float)
        self.doc_ids = self.search(self.query[None])[0]
        self.docs = self.corpus[self.doc_ids]
        self.scores = self.docs @ self.query
        texts = [" ".join(rng.choice(VOCABULARY, rng.integers(20, 40))) for _ in self.corpus]
        self.doc_texts = [texts[at] for at in self.doc_ids]
        self.text = " ".join(self.doc_texts[0].split()[:3])
        self.language = literal.Language(texts)
        self.statistics = pdqpp.TermStatistics.count(texts)
        self.centroid = self.corpus.mean(axis=0)
        others = self.query + rng.normal(0, 0.5, (3, 8))
        ranked = zip(self.search(others), others, strict=True)
        self.variants = [(ids, self.corpus[ids] @ other) for ids, other in ranked]

    def search(self, vectors):
        return np.argsort(-vectors @ self.corpus.T)[:, :30]

    def noise(self, *shape):
        return query_rng(5, "").standard_normal(shape)

    def grid(self, name, form, grid):
        predictor = find(name).in_form(form)
        names = "query docs scores centroid text doc_texts doc_ids statistics variants search"
        arguments = {key: getattr(self, key) for key in names.split()} | {"seed": 5}
        evidence, results = evidence_from(predictor, arguments, distances=False)
        return score_query(predictor, grid, evidence, results)


def dense_qpp(w, k, sigma):
    rankings = w.search((w.query + sigma * w.noise(30, 8)).astype(np.float32))
    return np.mean([literal.average_overlap(w.doc_ids, other, k) for other in rankings])


def d_pdqpp(w, k, h, l):
    top = w.docs[:5]
    pivots = top.mean(axis=0) + math.sqrt(np.mean((top - top.mean(axis=0)) ** 2)) * w.noise(k, 8)
    return literal.pdqpp(w.query, w.docs, pivots, h, l)


def released_d_pdqpp(w, k, h, l):
    mean = w.docs[:h].mean(axis=0)
    pivots = [mean + (w.docs[:h] - mean).T @ z[:h] / math.sqrt(h - 1) for z in w.noise(k, 30)]
    return literal.pdd(w.query, w.docs, pivots, h) / literal.sd(w.scores, l)


def uef(base, released):
    return lambda w, k: base(w, k) * w.language.agreement(w.scores, w.doc_texts, k, released)


PAPER = {
    "SD": lambda w, k: literal.sd(w.scores, k),
    "n-sigma": lambda w, k, x: literal.n_sigma(w.scores, w.text, k, x),
    "NQC": lambda w, k: literal.nqc(w.scores, k),
    "SMV": lambda w, k: literal.smv(w.scores, k),
    "WIG": lambda w, k: literal.wig(w.scores, w.text, k),
    "RSD": lambda w, k: literal.rsd(w.scores, w.text, k),
    "top-score": lambda w: max(w.scores),
    "top-gap": lambda w: max(w.scores) - sorted(w.scores)[-2],
    "Clarity": lambda w, k: w.language.clarity(w.scores, w.doc_texts, k),
    "DCNQC": lambda w, k: np.std(w.scores[:k]) / np.mean(w.corpus @ w.query),
    "DCSMV": lambda w, k: literal.smv_numerator(w.scores, k) / np.mean(w.corpus @ w.query),
    "DCWIG": lambda w, k: np.mean(w.scores[:k]) - np.mean(w.corpus @ w.query),
    "RV": lambda w, k: -literal.log_volume(w.query, w.docs, k),
    "DM": lambda w, k: literal.dm(w.query, w.docs, k),
    "DenseQPP": dense_qpp,
    "WRIG": lambda w, k: literal.wrig(w.doc_ids, w.scores, w.variants, k),
    "PDD": lambda w, k, h: literal.pdd(w.query, w.docs, w.docs[:k], h),
    "PDQPP": lambda w, k, h, l: literal.pdqpp(w.query, w.docs, w.docs[:k], h, l),
    "R-PDQPP": lambda w, k, h, l: literal.pdqpp(w.query, w.docs, 0.3 * w.noise(k, 8), h, l),
    "Q-PDQPP": lambda w, k, h, l, sigma: literal.pdqpp(
        w.query, w.docs, w.query + sigma * w.noise(k, 8), h, l
    ),
    "D-PDQPP": d_pdqpp,
}
RELEASED = {
    "WIG": lambda w, k: w.language.wig(w.text, w.doc_texts, k),
    "RSD": lambda w, k: w.language.rsd(w.text, w.scores, w.doc_texts, k),
    "RV": lambda w, k: 1 / literal.log_volume(w.query, w.docs, k),
    "WRIG": lambda w, k: literal.wrig(
        w.doc_ids, w.scores, w.variants, k, lambda s, k: np.var(s[:k])
    ),
    "PDQPP": lambda w, k, h, l: PAPER["PDD"](w, k, h) / literal.sd(w.scores, l),
    "D-PDQPP": released_d_pdqpp,
}
for base in ("Clarity", "NQC", "SMV", "WIG"):
    PAPER[f"UEF{base}"] = uef(PAPER[base], released=False)
    RELEASED[f"UEF{base}"] = uef((PAPER | RELEASED)[base], released=True)
FORMULAS = {"paper": PAPER, "released": RELEASED}
VALUES = {"k": DEPTHS, "h": DEPTHS, "l": [4, 30], "x": [0.1, 0.9], "sigma": [0.1, 0.6]}


def check(world, name, form):
    grid = {parameter: VALUES[parameter] for parameter in find(name).parameters}
    expected = [FORMULAS[form][name](world, *setting) for setting in product(*grid.values())]
    assert not np.isnan(expected).all()
    np.testing.assert_allclose(world.grid(name, form, grid), expected, rtol=1e-8)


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
