"""Which literal formula belongs to which predictor, and evidence to try both on."""

import math
from functools import cache

import literal
import numpy as np

import pdqpp
from pdqpp.predictors.given import evidence_from
from pdqpp.predictors.scoring import query_rng


class World:
    """A random corpus, and one query's results."""

    def __init__(self, seed, documents=300, depth=30, dimension=8, words=400):
        self.depth, self.dimension = depth, dimension
        vocabulary = np.array([f"w{number:04}" for number in range(words)])
        rng = np.random.default_rng(seed)
        self.corpus = rng.normal(2, 1, (documents, dimension))
        self.query = rng.normal(2, 1, dimension).astype(np.float32).astype(float)
        self.doc_ids = self.search(self.query[None])[0]
        self.docs = self.corpus[self.doc_ids]
        self.scores = self.docs @ self.query
        texts = [" ".join(rng.choice(vocabulary, rng.integers(20, 40))) for _ in self.corpus]
        self.doc_texts = [texts[at] for at in self.doc_ids]
        self.text = " ".join(self.doc_texts[0].split()[:3])
        self.language = literal.Language(texts)
        self.statistics = pdqpp.TermStatistics.count(texts)
        self.centroid = self.corpus.mean(axis=0)
        self.corpus_score = np.mean(self.corpus @ self.query)
        others = self.query + rng.normal(0, 0.5, (3, dimension))
        ranked = zip(self.search(others), others, strict=True)
        self.variants = [(ids, self.corpus[ids] @ other) for ids, other in ranked]

    def search(self, vectors):
        return np.argsort(-vectors @ self.corpus.T)[:, : self.depth]

    def noise(self, *shape):
        return query_rng(5, "").standard_normal(shape)

    def evidence(self, predictor):
        names = "query docs scores centroid text doc_texts doc_ids statistics variants search"
        arguments = {key: getattr(self, key) for key in names.split()} | {"seed": 5}
        return evidence_from(predictor, arguments, distances=False)[0]


@cache
def perturbed(w, sigma):
    return w.search((w.query + sigma * w.noise(30, w.dimension)).astype(np.float32)).tolist()


def dense_qpp(w, k, sigma):
    return np.mean(
        [literal.average_overlap(w.doc_ids.tolist(), other, k) for other in perturbed(w, sigma)]
    )


def d_pdqpp(w, k, h, l):
    top = w.docs[:5]
    pivots = top.mean(axis=0) + math.sqrt(np.mean((top - top.mean(axis=0)) ** 2)) * w.noise(
        k, w.dimension
    )
    return literal.pdqpp(w.query, w.docs, pivots, h, l)


def released_d_pdqpp(w, k, h, l):
    mean = w.docs[:h].mean(axis=0)
    pivots = [mean + (w.docs[:h] - mean).T @ z[:h] / math.sqrt(h - 1) for z in w.noise(k, w.depth)]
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
    "DCNQC": lambda w, k: np.std(w.scores[:k]) / w.corpus_score,
    "DCSMV": lambda w, k: literal.smv_numerator(w.scores, k) / w.corpus_score,
    "DCWIG": lambda w, k: np.mean(w.scores[:k]) - w.corpus_score,
    "RV": lambda w, k: -literal.log_volume(w.query, w.docs, k),
    "DM": lambda w, k: literal.dm(w.query, w.docs, k),
    "DenseQPP": dense_qpp,
    "WRIG": lambda w, k: literal.wrig(w.doc_ids, w.scores, w.variants, k),
    "PDD": lambda w, k, h: literal.pdd(w.query, w.docs, w.docs[:k], h),
    "PDQPP": lambda w, k, h, l: literal.pdqpp(w.query, w.docs, w.docs[:k], h, l),
    "R-PDQPP": lambda w, k, h, l: literal.pdqpp(
        w.query, w.docs, 0.3 * w.noise(k, w.dimension), h, l
    ),
    "Q-PDQPP": lambda w, k, h, l, sigma: literal.pdqpp(
        w.query, w.docs, w.query + sigma * w.noise(k, w.dimension), h, l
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
