"""What a study found, in words."""

from pdqpp.reporting.results import MEASURE_NAMES, Results


def finding(results: Results) -> list[str]:
    """A headline, and sentences that say how sure it is."""
    ranks, metric = results.ranks(), results.metric
    if ranks.empty:
        return [
            f"No predictor of {metric} is defined on every run.",
            "The tables show where each is. Constant predictions or effectiveness order nothing.",
        ]
    leader, *others = ranks["predictor"]
    p_values, alpha = results.p_values()[leader], results.outline.alpha
    peers = [results.label(name) for name in others if p_values[name] >= alpha]
    name, queries = results.label(leader), ranks["blocks"].iloc[0]
    test = f"Wilcoxon tests over {queries} queries, with Holm's correction at α = {alpha:g},"
    if not others:
        headline, sureness = f"{name} is the only predictor of {metric} defined on every run.", []
    elif not peers:
        headline = f"{name} predicts {metric} best."
        sureness = [f"{test} separate it from each of the others."]
    else:
        headline = (
            f"{name} ranks first at predicting {metric}, but cannot be told from {len(peers)} of "
            f"the other {len(others)}."
        )
        sureness = [f"{test} do not separate it from {', '.join(peers)}."]
    if unranked := [n for n in results.outline.tables["main"] if n not in (leader, *others)]:
        names = ", ".join(map(results.label, unranked))
        sureness.append(f"Not ranked, as some run lacks them: {names}. The tables have them.")
        headline = f"Of the predictors that every run has, {headline}" if others else headline
    return [headline, *sureness, *_sizes(results, leader)]


def _sizes(results: Results, leader: str) -> list[str]:
    measure = results.measures[0]
    rows = (
        results["comparisons"]
        .query("table == 'main' and measure == @measure")
        .dropna(subset="value")
    )
    own = rows[rows["predictor"] == leader]
    if own.empty:
        return []
    margin = ((own["high"] - own["low"]) / 2).mean()
    sentences = [
        f"{results.label(leader)}'s {MEASURE_NAMES[measure]} averages {own['value'].mean():.3f}. "
        f"On a single run, its {1 - results.outline.alpha:.0%} interval spans about "
        f"± {margin:.2f}."
    ]
    means = (
        rows[rows["predictor"].isin(results.ranks()["predictor"])]
        .groupby("predictor")["value"]
        .mean()
    )
    if means.max() > means[leader]:
        sentences.append(
            f"The ranking is by each query's rank error; the highest mean {MEASURE_NAMES[measure]} "
            f"is {results.label(means.idxmax())}'s, at {means.max():.3f}."
        )
    return sentences
