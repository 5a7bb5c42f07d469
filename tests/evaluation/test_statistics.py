import literal
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from simulation import rejection_rates
from statsmodels.stats.multitest import multipletests

from pdqpp import InputError
from pdqpp.evaluation import measures, significance
from pdqpp.evaluation.comparison import quality_rows, run_trial
from pdqpp.evaluation.ranking import rank_predictors, wilcoxon
from pdqpp.evaluation.tuning import Protocol, complete, tune
from pdqpp.formats.predictions import Predictions

NAMES = list(literal.MEASURES)


def trial_of(rows_by_name, truth, protocol=None):
    ids = list(map(str, range(len(truth))))
    predictions = {
        name: Predictions(list(map(str, range(len(rows)))), ids, np.array(rows, float))
        for name, rows in rows_by_name.items()
    }
    return run_trial(predictions, dict(zip(ids, truth, strict=True)), NAMES, protocol or Protocol())


@given(st.integers(0, 10_000), st.sampled_from(NAMES), st.sampled_from([5, 22, 200, 1600]))
def test_measures_equal_scipy_with_ties_and_gaps(seed, name, count):
    rng = np.random.default_rng(seed)
    truth, rows = (
        rng.permutation(count) % 4 / 3,
        rng.permuted([np.arange(count) // 2] * 3, axis=1) + 710.0,
    )
    rows[1, 0] = np.nan
    expected = [literal.MEASURES[name](r[~np.isnan(r)], truth[~np.isnan(r)]) for r in rows]
    np.testing.assert_allclose(measures.quality(name, rows, truth), expected, atol=1e-12)


def test_smare_does_not_depend_on_the_order_of_ties():
    rows = np.array([[1.0, 2, 3, 4], [3, 2, 1, 4]])
    assert measures.quality("1-smare", rows, np.array([0.0, 0, 0, 1])).tolist() == [0.875, 0.875]


@pytest.mark.parametrize("name", ["kendall", "pearson"])
def test_tuning_equals_the_plain_loop(name):
    rng = np.random.default_rng(0)
    truth = rng.random(43)
    rows = truth + rng.normal(0, [[0.3], [0.31], [0.5]], (3, 43))
    tuned = trial_of({"p": rows}, truth).tuned("p", name)
    assert tuned.value == pytest.approx(literal.tuned(name, rows, truth))


def test_an_undefined_setting_never_wins_and_the_first_of_equals_does():
    assert tune(np.array([[0.3, np.nan, 0.5]] * 2)).chosen.tolist() == [2, 2]
    assert tune(np.array([[0.1, 0.5, 0.5]] * 2)).chosen.tolist() == [1, 1]


def test_a_constant_predictor_is_undefined():
    rng = np.random.default_rng(0)
    truth, flat = rng.random(30), np.ones(30)
    trial = trial_of({"flat": [flat], "mixed": [flat, rng.random(30)]}, truth)
    tuned = {name: trial.tuned(name, "1-smare") for name in ("flat", "mixed")}
    constant, mixed = quality_rows(trial, "1-smare", tuned, 0.05)
    assert np.isnan(constant["value"]) and not constant["top_group"]
    assert mixed["setting"] == "1" and mixed["top_group"]


def test_undefined_predictions_rank_last_unless_dropped():
    rows = np.array([[3, np.nan, 1], [2, np.nan, 2]])
    filled = complete(rows, Protocol())
    assert filled[0].argsort().tolist() == [1, 2, 0]
    assert filled[1].tolist() == [2, 2, 2]
    assert np.isnan(complete(rows, Protocol(undefined="drop"))[:, 1]).all()


def test_too_few_queries_are_refused():
    with pytest.raises(InputError, match="4 judged queries or more, not 3"):
        trial_of({"p": [[1, 2, 3]]}, [1, 2, 3])


def test_blocked_tukey_on_a_worked_example():
    table = np.array(
        [[0.10, 0.30, 0.50, 0.70], [0.13, 0.32, 0.53, 0.72], [0.11, 0.29, 0.50, 0.71]]
    ).T
    test = significance.blocked(table)
    assert (test.error**2 * 4, test.freedom) == pytest.approx((3.611e-5, 6), rel=1e-3)
    found = [test.p_value(*pair) for pair in ((0, 1), (0, 2), (1, 2))]
    assert found == pytest.approx([0.002587, 0.8312, 0.004423], rel=1e-3)
    assert test.top_group(0.05).tolist() == [False, True, False]


def test_one_way_tukey_equals_scipy():
    table = np.random.default_rng(0).normal([0, 0.2, 0.7, 1, 1.1], 1, (30, 5))
    test, expected = significance.one_way(table), stats.tukey_hsd(*table.T).pvalue
    best = table.mean(axis=0).argmax()
    assert [test.p_value(best, other) for other in range(5)] == pytest.approx(expected[best])
    assert test.top_group(0.05).tolist() == (expected[best] >= 0.05).tolist()


def test_identical_predictors_share_the_top_group():
    rng = np.random.default_rng(0)
    truth, row = rng.random(30), rng.random(30)
    trial = trial_of({"a": [row], "b": [2 * row + 1]}, truth)
    for name in NAMES:
        rows = quality_rows(trial, name, {p: trial.tuned(p, name) for p in "ab"}, 0.05, True)
        assert all(row["top_group"] and row["split_top_group"] for row in rows)


@pytest.mark.parametrize("blocks", [5, 9, 14, 36, 80])
def test_wilcoxon_equals_scipy_with_ties_and_zeros(blocks):
    differences = np.random.default_rng(blocks).integers(-2, 5, blocks) / 10
    expected = stats.wilcoxon(differences, zero_method="zsplit").pvalue
    assert wilcoxon(differences[None]) == pytest.approx([expected])


def test_ranking_uses_holm_and_calls_identical_columns_equal():
    losses = np.random.default_rng(0).normal([0, 0.6, 1.5], 1, (20, 3))[:, [0, 1, 2, 2]]
    ranked = rank_predictors(losses[None])
    pairs = list(zip(*np.triu_indices(4, 1), strict=True))
    raw = [stats.wilcoxon(losses[:, a], losses[:, b]).pvalue for a, b in pairs[:-1]]
    assert [ranked.p_values[p] for p in pairs] == pytest.approx(
        multipletests([*raw, 1], method="holm")[1]
    )
    assert ranked.mean_ranks == pytest.approx(stats.rankdata(losses, axis=1).mean(axis=0))
    assert ranked.friedman_p == pytest.approx(stats.friedmanchisquare(*losses.T).pvalue)


@pytest.mark.parametrize("queries", [43, 249])
def test_equal_predictors_are_rarely_called_different(queries):
    rates = rejection_rates(queries, settings=1, correlations=(0.5, 0.5), trials=200)
    assert max(rates[name] for name in [*NAMES, "diagram"]) <= 0.08
    assert rates["split-level"] > 0.7


def test_a_real_gap_is_found():
    rates = rejection_rates(249, settings=1, correlations=(0.6, 0.2), trials=20)
    assert min(rates.values()) >= 0.8
