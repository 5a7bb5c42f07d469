"""Each predictor's default grid on one query's top 1000, against the plain per-setting loop."""

from functools import partial
from itertools import product

from formulas import PAPER, World

from benchmarks.timing import measure, show
from pdqpp.predictors.registry import find
from pdqpp.predictors.scoring import score_query

world = World(0, documents=3000, depth=1000, dimension=768, words=8000)
for name, formula in PAPER.items():
    predictor = find(name)
    grid, evidence = predictor.grid(), world.evidence(predictor)
    settings = list(product(*grid.values()))
    if name == "DenseQPP":  # neither side is timed for its searches
        evidence["perturbed"] = {s: evidence["perturbed"](s) for s in grid["sigma"][:1]}.get
        grid["sigma"], settings = grid["sigma"][:1], settings[:: len(grid["sigma"])]
    ours = measure(partial(score_query, predictor, grid, evidence, 1000), 20)
    peer = measure(lambda f=formula, each=settings: [f(world, *setting) for setting in each])
    show(f"{name}, {len(settings)} settings", ours, peer)
