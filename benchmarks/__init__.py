"""Each stage beside its peer, in one run: `python -m benchmarks [STAGE ...]`."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))  # the plain loops live there
