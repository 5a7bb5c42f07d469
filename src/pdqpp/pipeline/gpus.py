"""Finding a machine's GPUs, and giving each to one job at a time. Nothing here loads torch."""

import getpass
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from filelock import FileLock, Timeout

from pdqpp.digests import digest


def visible_cards() -> list[str]:
    """As CUDA_VISIBLE_DEVICES names them. An Apple GPU has no name."""
    if sys.platform == "darwin":
        return [""] if platform.machine() == "arm64" else []
    if (named := os.environ.get("CUDA_VISIBLE_DEVICES")) is not None:
        return [card.strip() for card in named.split(",") if card.strip() not in ("", "-1")]
    if not shutil.which("nvidia-smi"):
        return []
    listing = subprocess.run(["nvidia-smi", "-L"], capture_output=True, text=True).stdout
    return re.findall(r"^GPU \d+:.*UUID: ([\w-]+)", listing, re.MULTILINE)


@cache
def faiss_has_gpu_support() -> bool:
    """faiss-cpu and faiss-gpu are the same module, and conda gives both the same name."""
    found = find_spec("faiss")
    wrappers = Path(found.origin).parent.glob("swigfaiss*.py") if found and found.origin else []
    return any(b"class StandardGpuResources" in file.read_bytes() for file in wrappers)


@contextmanager
def one_card_of(cards: Sequence[str]) -> Iterator[str]:
    """Wait for a card that no job of any study holds. Of no cards, it yields the empty name."""
    if not cards:
        yield ""
        return
    card, lock = _free_card(cards)
    try:
        yield card
    finally:
        lock.release()


def _free_card(cards: Sequence[str]) -> tuple[str, FileLock]:
    # Each allocation of a cluster calls its own first card 0.
    owner = getpass.getuser(), os.environ.get("SLURM_JOB_ID")
    while True:
        for card in cards:
            lock = FileLock(Path(tempfile.gettempdir()) / f"pdqpp-gpu-{digest(owner, card)}.lock")
            with suppress(Timeout):
                lock.acquire(timeout=0)
                return card, lock
        time.sleep(0.5)
