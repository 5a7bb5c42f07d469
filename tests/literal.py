"""Each predictor read straight off its formula: one query, one setting, no shared code.

The tests compare the product with these, and the benchmarks time it against them.
"""

import math
from collections import Counter

import numpy as np
from scipy import stats


def sd(scores, k):
    return np.std(scores[:k], ddof=1)


def n_sigma(scores, text, k, x):
    kept = [s for s in scores[:k] if s >= x * scores[0]]
    return np.std(kept, ddof=1) / math.sqrt(len(text.split())) if len(kept) > 1 else math.nan


def nqc(scores, k):
    return np.std(scores[:k]) / abs(np.mean(scores))


def smv_numerator(scores, k):
    mean = np.mean(scores[:k])
    return np.mean([s * abs(math.log(s / mean)) for s in scores[:k]])


def smv(scores, k):
    return smv_numerator(scores, k) / np.mean(scores)


def wig(scores, text, k):
    return (np.mean(scores[:k]) - np.mean(scores)) / math.sqrt(len(text.split()))


def rsd(scores, text, k):
    return sum(wig(scores, text, j) * sd(scores, j) for j in range(2, min(k, len(scores)) + 1))


def log_volume(query, docs, k):
    points = np.vstack([query, docs[:k]])
    return np.log(points.max(axis=0) - points.min(axis=0)).sum()


def dm(query, docs, k):
    return sum(
        -log_volume(query, docs, j) / math.log(1 + j) for j in range(1, min(k, len(docs)) + 1)
    )


def project(vector, pivot):
    return (vector @ pivot) / (pivot @ pivot) * pivot


def pdd(query, docs, pivots, h):
    """Equations 1, 2 and 5 of the paper, projection by projection."""
    deviations = [
        np.std([query @ doc - project(query, pivot) @ project(doc, pivot) for doc in docs[:h]])
        for pivot in pivots
    ]
    return -np.mean(deviations)


def pdqpp(query, docs, pivots, h, l):
    """Equation 6."""
    return pdd(query, docs, pivots, h) / np.std([query @ doc for doc in docs[:l]])


def average_overlap(first, second, k):
    return np.mean([len(set(first[:j]) & set(second[:j])) / j for j in range(1, k + 1)])


def wrig(doc_ids, scores, variants, k, base=nqc):
    overlaps = [average_overlap(doc_ids, ids, k) for ids, _ in variants]
    weighted = sum(a * base(theirs, k) for a, (_, theirs) in zip(overlaps, variants, strict=True))
    return 1 - weighted / (base(scores, k) * sum(overlaps))


class Language:
    """For texts whose words are their own stems and are not stop words."""

    def __init__(self, corpus):
        self.size = len(corpus)
        self.df = Counter(word for text in corpus for word in set(text.split()))
        cf = Counter(word for text in corpus for word in text.split())
        self.background = {word: count / cf.total() for word, count in cf.items()}

    def model(self, scores, texts, k):
        mass = Counter()
        for score, text in zip(scores[:k], texts, strict=False):
            for word, count in Counter(text.split()).items():
                if self.df[word] / self.size <= 0.1:
                    mass[word] += score / sum(scores[:k]) * count / len(text.split())
        top = sorted(mass, key=lambda word: (-mass[word], word))[:100]
        total = sum(mass[word] for word in top)
        return {word: mass[word] / total for word in top}

    def clarity(self, scores, texts, k):
        return sum(
            p * math.log(p / self.background[w]) for w, p in self.model(scores, texts, k).items()
        )

    def agreement(self, scores, texts, k, released=False):
        model, rescored = self.model(scores, texts, k), []
        for text in texts[:k]:
            tf = Counter(text.split())
            mu, length = (2000, len(tf)) if released else (1000, tf.total())
            logs = {w: math.log((tf[w] + mu * self.background[w]) / (length + mu)) for w in model}
            if released:
                rescored.append(-sum(model[w] * logs[w] for w in model if tf[w]))
            else:
                rescored.append(sum(model[w] * logs[w] for w in model))
        return stats.pearsonr(scores[:k], rescored).statistic

    def gain(self, query, text):
        tf = Counter(text.split())
        return sum(
            math.log(tf[w] / tf.total() / self.background[w]) for w in query.split() if tf[w]
        )

    def wig(self, query, texts, k):
        return np.mean([self.gain(query, t) for t in texts[:k]]) / math.sqrt(len(query.split()))

    def rsd(self, query, scores, texts, k):
        gains = [self.gain(query, text) for text in texts]
        return math.sqrt(sum(np.mean(gains[:j]) * np.std(scores[:j]) for j in range(2, k)))


def smare(predictions, truth):
    return np.mean(np.abs(stats.rankdata(predictions) - stats.rankdata(truth)) / len(truth))


MEASURES = {
    "kendall": lambda x, y: stats.kendalltau(x, y).statistic,
    "pearson": lambda x, y: stats.pearsonr(x, y).statistic,
    "1-smare": lambda x, y: 1 - smare(x, y),
}


def tuned(measure, settings, truth, repetitions=30):
    draws, values, count = np.random.RandomState(12345), [], len(truth)
    for _ in range(repetitions):
        first = np.isin(np.arange(count), draws.choice(count, round(count / 2), replace=False))
        for train, test in ((first, ~first), (~first, first)):
            best = max(settings, key=lambda row: MEASURES[measure](row[train], truth[train]))
            values.append(MEASURES[measure](best[test], truth[test]))
    return np.mean(values)
