"""`pdqpp calibrate`"""

from argparse import Namespace

from pdqpp.calibration.calibrator import Calibrator, Recipe
from pdqpp.cli.estimate import searches_of
from pdqpp.cli.inputs import Inputs, note, open_run
from pdqpp.cli.predict import chosen_parameters
from pdqpp.evaluation.effectiveness import effectiveness, judged_queries, parse_metric
from pdqpp.formats.qrels import read_qrels


def main(options: Namespace) -> None:
    chosen, labelled = chosen_parameters(options.set), options.qrels is not None
    recipe = Recipe.of(options.predictor, options.form, options.seed, chosen, labelled)
    metric, run = (
        parse_metric(options.metric, options.relevant_from),
        open_run(options.run, options),
    )
    query_ids, truth = list(run), None
    if labelled:
        qrels = read_qrels(options.qrels)
        query_ids = judged_queries(run, qrels)
        truth = list(effectiveness(run, qrels, metric, query_ids).values())
    searches = searches_of(Inputs(options, run, query_ids), recipe)
    fitted = Calibrator.of(
        recipe, options.retriever, searches, truth, str(metric), options.coverage
    )
    fitted.save(options.out)
    gives = "percentiles only, as there are no --qrels"
    if fitted.curve:
        gives = f"{metric} ± {fitted.curve.radius:.2f} for {options.coverage:.0%} of queries"
    left_out = len(query_ids) - fitted.queries
    note(f"fitted on {fitted.queries} queries ({left_out} undefined, left out): it gives {gives}")
