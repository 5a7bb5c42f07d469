"""Print `SCALES` for pdqpp/predictors/fusion.py. It reads no labels.

pdqpp run --config 'experiment={predictors: [Fusion-CE]}'
python -m benchmarks.fusion_scales results/demo/work/demo/*/predictions/Fusion-CE.npz
"""

import sys
from pathlib import Path

import numpy as np

from pdqpp.formats.predictions import Predictions

runs = [Predictions.load(Path(file)) for file in sys.argv[1:]]
# Deviations are taken within each run, since a retriever's scale shifts some signals.
means = np.mean([np.nanmean(run.values, axis=1) for run in runs], axis=0)
deviations = np.mean([np.nanstd(run.values, axis=1) for run in runs], axis=0)
for setting, mean, deviation in zip(runs[0].settings, means, deviations, strict=True):
    print(f'    "{setting.removeprefix("signal=")}": ({mean:.3g}, {deviation:.3g}),')
