#!/usr/bin/env bash
# The two packages provide the same module, so they cannot be installed together.
set -euo pipefail
python -m pip uninstall --yes faiss-cpu
conda install --yes --prefix "$CONDA_PREFIX" --override-channels --channel conda-forge faiss-gpu
