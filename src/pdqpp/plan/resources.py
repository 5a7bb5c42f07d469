"""What jobs ask of a cluster. These are generous guesses, which a retry multiplies."""

import math

from pdqpp.plan.cache import Artefact

MODEL_MB = 6000
_CPU_TEXTS_A_MINUTE = 600  # a 12-layer model on 8 cores, with texts of a few hundred tokens
_GPU_TEXTS_A_MINUTE = 12_000


def encoding_minutes(index: Artefact, gpus: int) -> int:
    speed = _GPU_TEXTS_A_MINUTE if gpus else _CPU_TEXTS_A_MINUTE
    return 15 + math.ceil(_shard_rows(index) / speed)


def search_threads(search: Artefact) -> int:
    return min(8, 1 + _shard_rows(search) // 25_000)


def search_mb(search: Artefact) -> int:
    return 3000 + _shard_rows(search) * 4096 // 1_000_000


def search_minutes(search: Artefact) -> int:
    return 15 + _shard_rows(search) * (1 + len(search.settings["sigmas"])) // 50_000


def _shard_rows(artefact: Artefact) -> int:
    return artefact.documents // artefact.shards
