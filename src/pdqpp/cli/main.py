"""The command line. Each command's module loads only when it is called."""

import argparse
import importlib
import os
import sys
from pathlib import Path
from typing import Any

from pdqpp.errors import InputError, describe
from pdqpp.predictors.declaration import FORMS
from pdqpp.predictors.scoring import DEFAULT_SEED

DEFAULT_METRIC = "nDCG@10"
_SEVERAL: dict[str, Any] = {"nargs": "+", "action": "extend"}


class _Once(argparse.Action):
    """argparse would keep the last of two values without a word."""

    def __call__(self, parser: Any, options: Any, value: Any, flag: str | None = None) -> None:
        if vars(options).setdefault(f"first {self.dest}", value) != value:
            parser.error(f"{flag} takes one value, and was given two")
        setattr(options, self.dest, value)


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.register("action", None, _Once)


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    if arguments[:1] == ["run"]:  # all the rest is Snakemake's, --help included
        from pdqpp.cli.run import run

        run(arguments[1:])
    options = _parser().parse_args(arguments)
    try:
        importlib.import_module(f"pdqpp.cli.{options.module}").main(options)
        sys.stdout.flush()
    except BrokenPipeError:  # as with `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (InputError, OSError) as error:
        print(f"pdqpp: {describe(error)}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="pdqpp", description="Query performance prediction.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    commands.add_parser("run", help="run the workflow here; takes Snakemake's arguments")

    predict = commands.add_parser("predict", help="predict each query of a run")
    predict.set_defaults(module="predict")
    _add_inputs(predict)
    _add_predictor(predict, "a name, or module:function")

    evaluate = commands.add_parser("evaluate", help="compare predictors on a run with judgments")
    evaluate.set_defaults(module="evaluate")
    _add_inputs(evaluate, several=True)
    add = evaluate.add_argument
    add("--qrels", type=Path, required=True, help="TREC or BEIR judgments")
    add("--predictions", type=Path, nargs="+", action="extend", default=[], metavar="FILE",
        help="your own: query id, optionally a setting, prediction")  # fmt: skip
    add("--predictors", nargs="+", action="extend", metavar="NAME",
        help="names or module:function (default: all that the inputs allow)")  # fmt: skip
    _add_metric(evaluate, several=True)
    add("--alpha", type=float, default=0.05, help="of the significance test (default: %(default)s)")
    add("--undefined", choices=["lowest", "drop"], default="lowest",
        help="rank undefined predictions last, or leave their queries out")  # fmt: skip
    add("--format", type=str.lower, choices=["table", "csv", "markdown", "latex"], default="table")
    add("--per-query", action="store_true", help="print each query's effectiveness instead")

    calibrate = commands.add_parser("calibrate", help="fit a predictor to your search system")
    calibrate.set_defaults(module="calibrate")
    _add_inputs(calibrate)
    _add_predictor(calibrate, "a name")
    _add_metric(calibrate)
    add = calibrate.add_argument
    add("--retriever", required=True, help="your name for what made the run")
    add("--qrels", type=Path, help="judgments; without them it gives percentiles only")
    add("--coverage", type=float, default=0.9, help="of the intervals (default: %(default)s)")
    add("--out", type=Path, required=True, help="the JSON file to write")

    estimate = commands.add_parser("estimate", help="apply a calibrator to each query of a run")
    estimate.set_defaults(module="estimate")
    _add_inputs(estimate, choices=False)
    estimate.add_argument("--calibrator", type=Path, required=True, help="from `pdqpp calibrate`")
    estimate.add_argument("--retriever", required=True, help="your name for what made the run")

    listing = commands.add_parser("list", help="show predictors, retrievers and collections")
    listing.set_defaults(module="listing")
    listing.add_argument("what", nargs="?", choices=["predictors", "retrievers", "collections"])
    return parser


def _add_predictor(command: argparse.ArgumentParser, help: str) -> None:
    command.add_argument("--predictor", required=True, help=help)
    command.add_argument(
        "--set", nargs="+", action="extend", default=[], metavar="NAME=VALUE", help="such as k=100"
    )


def _add_metric(command: argparse.ArgumentParser, several: bool = False) -> None:
    add = command.add_argument
    how = _SEVERAL if several else {"default": DEFAULT_METRIC}
    add("--metric", **how, help=f"what is predicted (default: {DEFAULT_METRIC})")
    add("--relevant-from", type=int, default=1, metavar="GRADE",
        help="the lowest relevant grade for metrics like AP; TREC DL uses 2")  # fmt: skip


def _add_inputs(
    command: argparse.ArgumentParser, choices: bool = True, several: bool = False
) -> None:
    add = command.add_argument_group("inputs").add_argument
    add("--run", type=Path, required=True, **(_SEVERAL if several else {}), help="a TREC run")
    add("--distances", action="store_true", help="smaller scores are better")
    add("--drop-self-hits", action=argparse.BooleanOptionalAction,
        help="drop a result whose id is its query's (default: if its text is too)")  # fmt: skip
    add("--queries", type=Path, help="query texts: id and text, JSON lines or TREC topics")
    add("--corpus", type=Path, help="the whole corpus: id and text, JSON lines or TREC documents")
    add("--query-vectors", type=Path, help="a .npy matrix")
    add("--query-ids", type=Path, help="the id of each of its rows, one a line")
    add("--doc-vectors", type=Path, help="a .npy matrix, a flat FAISS index or Pyserini's folder")
    add("--doc-ids", type=Path, help="the id of each of its rows, one a line")
    add("--reranker", metavar="MODEL", help="for Fusion-CE: cross-encoder/ms-marco-MiniLM-L6-v2")
    if not choices:  # a calibrator has made them
        return
    command.add_argument("--form", choices=FORMS, default="paper", help="whose formulas to follow")
    command.add_argument("--seed", type=_seed, default=DEFAULT_SEED, help="of all random draws")


def _seed(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**32:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 0 to 2^32 - 1")
    return int(text)
