"""What a lexical predictor sees of one query."""

from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Terms:
    """One query's terms. Columns and term numbers refer to one alphabetical vocabulary."""

    query: np.ndarray  # the number of each query term that the corpus has, with repeats
    counts: Any  # results × terms, a SciPy CSR array
    df: np.ndarray  # per term: documents of the corpus that have it
    cf: np.ndarray  # per term: occurrences in the corpus
    documents: int
    tokens: int
