"""The companion studies' predictors and statistics, against values worked by hand."""

import math
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from scipy import stats

import pdqpp
from pdqpp.evaluation.measures import quality
from pdqpp.evaluation.tuning import Protocol
from pdqpp.formats.runs import Ranking
from pdqpp.studies.comparison.accuracy import accuracies
from pdqpp.studies.comparison.profile import expected_ttr, profile, syllables
from pdqpp.studies.robustness import definitions as robustness
from pdqpp.studies.variations.reductions import reductions
from pdqpp.studies.variations.selection import Wordings
from pdqpp.text.counts import TermStatistics

LN2, LN4 = math.log(2), math.log(4)
SCQ_CAT, SCQ_DOG = (1 + LN2) * math.log(5), (1 + math.log(3)) * math.log(3)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("QL", 5),
        ("TL", 4),
        ("CL", 3 + 3 + 3 + 7),
        ("AQL", 4),
        ("SIDF", LN4 + 2 * LN2),
        ("AIDF", (LN4 + 2 * LN2) / 3),
        ("MIDF", LN4),
        ("SDIDF", LN2 * math.sqrt(2) / 3),
        ("AICTF", (2 + 2 * math.log2(8 / 3)) / 3),
        ("SCS", math.log2(4 / 3) / 3 + 2 / 3 * math.log2(16 / 9)),
        ("QS", LN2),
        ("SSCQ", SCQ_CAT + 2 * SCQ_DOG),
        ("ASCQ", (SCQ_CAT + 2 * SCQ_DOG) / 3),
        ("MSCQ", SCQ_CAT),
    ],
)
def test_predictors_that_need_no_results(name, expected):
    # N = 4 and T = 8. cat: df 1, cf 2. dog: df 2, cf 3. The corpus has no unicorn.
    statistics = TermStatistics.count(["cat cats dog", "dog dog bird", "fish", "bird"])
    given = {"statistics": statistics, "doc_texts": [], "scope": 0.5}
    assert pdqpp.predict(name, text="the cats dog dogs unicorn", **given) == pytest.approx(expected)


@pytest.mark.parametrize("name", ["SIDF", "MIDF", "SDIDF", "SCS", "SSCQ", "QS"])
def test_a_query_of_unseen_terms_is_undefined(name):
    given = {"statistics": TermStatistics.count(["cat"]), "doc_texts": [], "scope": 0.0}
    assert math.isnan(pdqpp.predict(name, text="unicorn", **given))


def test_weg():
    given = {"scores": [9, 7, 4, 3, 1], "text": "four terms right here"}
    assert pdqpp.predict("WEG", k=2, **given) == pytest.approx((8 - 2) / 2)
    assert pdqpp.predict("WEG", k=50, **given) == 0


def test_tau_ap_on_the_published_example_with_ties():
    x = np.array([[0, 0.2, 0.2, 0.4, 0.6, 0.6, 0.6, 0.8, 1, 1]])
    y = np.array([0.4, 0, 0.2, 0.2, 0.6, 0.6, 0.6, 1, 0.8, 1])
    assert quality("tau-ap", x, y)[0] == pytest.approx(0.6269841, abs=1e-7)


@pytest.mark.parametrize("count", [7, 300])
def test_tau_ap_follows_its_definition(count):
    def half(x, y):
        return (
            2 * np.mean([np.mean(x[y > b] > a) for a, b in zip(x, y, strict=True) if b < y.max()])
            - 1
        )

    rng = np.random.default_rng(count)
    rows, y = rng.integers(0, count // 2, (4, count)) / 2, rng.integers(0, 5, count) / 4
    expected = [(half(x, y) + half(y, x)) / 2 for x in rows]
    np.testing.assert_allclose(quality("tau-ap", rows, y), expected, atol=1e-12)


def test_reductions_are_distinct_ordered_and_stratified():
    terms = ["one", "two", "three", "four", "five", "six", "seven", "eight"]
    text = f"The {' of '.join(terms)}, one"
    made = reductions(text, 50, 3, np.random.default_rng(0))
    assert len(set(made)) == 50
    assert all(r.split() == [term for term in terms if term in r.split()] for r in made)
    sizes = Counter(len(r.split()) for r in made)
    assert sizes.pop(7) == 8  # all there are
    assert sorted(sizes) == [3, 4, 5, 6] and sorted(sizes.values()) == [10, 10, 11, 11]
    assert made == reductions(text, 50, 3, np.random.default_rng(0))
    assert made != reductions(text, 50, 3, np.random.default_rng(1))


@pytest.mark.parametrize(("terms", "expected"), [(0, 0), (3, 0), (4, 4), (5, 15), (200, 50)])
def test_short_and_long_queries_give_what_they_can(terms, expected):
    text = " ".join(f"w{at}" for at in range(terms))
    assert len(reductions(text, 50, 3, np.random.default_rng(0))) == expected


WORDINGS = Wordings(
    np.array([0.5, 0.2, 0.6, 0.7, 0.4, 0.1, 0.4, 0.3, 0.1, 0.2, 0.2]),
    np.array([0, 4, 8]),
    [np.array([1, 2, 3]), np.array([5, 6, 7]), np.array([9, 10])],
)
PREDICTED = np.array([9, 1, 2, 2, 5, np.nan, 3, 1, 7, 1, 2])


def test_selection_averages_over_ties_and_never_picks_the_seed():
    rows = {row["measure"]: row for row in WORDINGS.selection(PREDICTED)}
    # The choices are 0.6 or 0.7, then 0.4, then 0.2.
    assert {name: row["value"] for name, row in rows.items()} == pytest.approx(
        {"better-than-seed": 2, "better-than-median": 1.5, "best": 2.5, "effectiveness": 1.25 / 3}
    )
    # Differences of .15, 0 and .1 give t² = 25/7 on 2 degrees of freedom.
    assert rows["effectiveness"]["p"] == pytest.approx(1 - math.sqrt(25 / 39))


def test_baselines():
    rows = {(r["baseline"], r["measure"]): r["value"] for r in WORDINGS.baselines()}
    means = [rows[name, "effectiveness"] for name in ("seed", "random", "median", "oracle")]
    assert means == pytest.approx([1 / 3, (0.5 + 0.8 / 3 + 0.2) / 3, 1.1 / 3, 1.3 / 3])
    assert rows["random", "better-than-seed"] == pytest.approx(2 / 3 + 0 + 1)
    assert rows["oracle", "best"] == 3


def test_correlations_across_and_within_topics():
    rows = {(r["task"], r["measure"]): r for r in WORDINGS.correlations(PREDICTED, Protocol())}
    assert rows["across", "kendall"]["value"] == pytest.approx(1 / 3)
    within = rows["within", "kendall"]  # the third topic's variations are equally good
    assert (within["topics"], within["value"]) == (2, pytest.approx((2 / math.sqrt(6) + 1) / 2))


def test_accuracy_and_strict_accuracy():
    ranking = Ranking([f"d{at}" for at in range(1, 13)], -np.arange(12.0))
    qrels = {
        "both-by-5": {"d1": 2, "d5": 2, "d12": 1},
        "second-at-6": {"d2": 2, "d6": 3},
        "one-never": {"d1": 1, "d10": 2, "gone": 2},
        "none-relevant": {"d1": 1},
        "no-results": {"d1": 2},
    }
    run = dict.fromkeys(list(qrels)[:4], ranking)
    rows = {row["measure"]: row for row in accuracies(run, qrels, 2, 0.05)}
    assert {name: round(5 * row["value"]) for name, row in rows.items()} == {
        "top-1": 1, "top-5": 2, "top-10": 3, "strict-1": 0, "strict-5": 1, "strict-10": 2,
    }  # fmt: skip
    assert rows["strict-1"]["high"] == pytest.approx(1.96**2 / (5 + 1.96**2), abs=1e-4)


def test_profile():
    found = profile(["The cat sat. It didn't move, e.g. at 3.5 pm!", "", "The little table"])
    # 13 words in 3 sentences. little and table have two syllables, and "the" occurs twice.
    assert (found["length"], found["mlu"], found["ttr"]) == (6.5, 13 / 3, 12 / 13)
    assert found["flesch"] == pytest.approx(206.835 - 1.015 * 13 / 3 - 84.6 * 15 / 13)
    assert math.isnan(found["ttr-200"])
    assert profile(["no capitals here . so it splits ."])["mlu"] == 3


def test_syllables():
    words = {"the": 1, "makes": 1, "jumped": 1, "wanted": 2, "boxes": 2, "regulatory": 5}
    assert {word: syllables(word) for word in words} == words


def test_the_expected_ttr_is_the_mean_over_all_draws_and_ignores_size():
    every = [len(set(draw)) / 3 for draw in combinations("aaaabbcd", 3)]
    assert expected_ttr(np.array([4, 2, 1, 1]), 3) == pytest.approx(np.mean(every))
    rng = np.random.default_rng(0)
    small, large = (profile([" ".join(map(str, rng.zipf(1.3, n)))]) for n in (5000, 200_000))
    assert small["ttr"] > 2 * large["ttr"]
    assert small["ttr-200"] == pytest.approx(large["ttr-200"], abs=0.02)


def test_variance():
    found = robustness.variance(np.array([0, 0.5, 1, 0.5] * 50), 0.05, 0.05, seed=0)
    assert (found["value"], found["robust"], found["settled"]) == (0.125, False, True)
    # The squared deviations are 0 or 1/4, so their mean has a standard error of (1/8)/√200.
    expected = 0.125 + np.array([-1.96, 1.96]) * 0.125 / math.sqrt(200)
    np.testing.assert_allclose([found["low"], found["high"]], expected, atol=0.003)


def test_the_gap_between_collections():
    reference, other = np.array([0.5, 0.7, 0.9]), np.array([0.1, 0.3, 0.8, 0.8])
    found = robustness.shift(reference, other, 0.2, 0.05)
    assert found["value"] == pytest.approx(-0.2)
    assert (found["robust"], found["settled"]) == (True, False)  # δ itself is allowed
    welch = stats.ttest_ind(other, reference, equal_var=False).confidence_interval()
    assert (found["low"], found["high"]) == pytest.approx(tuple(welch))


def test_the_change_from_added_documents():
    before, after = np.array([1, 0.6, 0.5]), np.array([0.9, 0.4, 0.2])
    found = robustness.change(before, after, 0.05, 0.05)
    margin = 4.302653 * 0.1 / math.sqrt(3)
    expected = pytest.approx((-0.2, -0.2 - margin, -0.2 + margin), abs=1e-6)
    assert (found["value"], found["low"], found["high"]) == expected
    assert (found["robust"], found["settled"]) == (False, False)
    assert robustness.change(before, before, 0, 0.05)["robust"]
    assert robustness.fell_below(after, before, 0.2).tolist() == [False, False, True]


def test_detection():
    hurt = np.array([True, True, False, False, False])
    found = robustness.detection(np.array([1.0, 3, 2, 3, 4]), hurt, 0.05)
    # The hurt queries lie below 1 and 1/2 of the others, which lie above 1/2, 3/4 and 1 of them.
    assert found["value"] == 0.75
    assert found["low"] == pytest.approx(0.75 - 1.959964 * math.sqrt(0.125 / 2 + 0.0625 / 3))
    assert math.isnan(robustness.detection(np.ones(5), hurt, 0.05)["value"])
    assert math.isnan(robustness.detection(np.arange(5.0), hurt & False, 0.05)["value"])


def test_the_worst_quarter_leaves_out_the_best_even_when_they_tie_with_it():
    assert robustness.worst_quarter(np.array([0.0, 1, 1, 1, 1, 1])).sum() == 1
