"""Time and peak private memory. Pages of mapped files are not private: the system can drop them."""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import psutil


@dataclass
class Measured:
    seconds: float
    megabytes: float  # above what was in use before
    result: Any


def private_megabytes(children: bool) -> float:
    own, total = psutil.Process(), 0
    for process in own.children(recursive=True) if children else [own]:
        with suppress(psutil.Error):
            memory = process.memory_info()
            total += memory.rss - getattr(memory, "shared", 0)
    return total / 1e6


def measure(function, repeats=1, children=False) -> Measured:
    """The best of `repeats` calls."""
    samples, done, times = [private_megabytes(children)], threading.Event(), []

    def watch():
        while not done.wait(0.1 if children else 0.02):
            samples.append(private_megabytes(children))

    threading.Thread(target=watch).start()
    try:
        for _ in range(repeats):
            start = time.perf_counter()
            result = function()
            times.append(time.perf_counter() - start)
    finally:
        done.set()
    return Measured(min(times), max(samples) - samples[0], result)


def measure_command(*arguments, cwd=None, repeats=1) -> Measured:
    def call():
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
        if done.returncode:
            sys.exit(done.stderr[-3000:])

    return measure(call, repeats, children=True)


def show(case, ours, peer=None, remark=""):
    line = f"  {case:52}{ours.seconds:10.4g} s {ours.megabytes:6.0f} MB"
    if peer:
        ratio = peer.seconds / ours.seconds
        line += f"   peer {peer.seconds:9.4g} s {peer.megabytes:6.0f} MB {ratio:8.2f} times as fast"
    print(f"{line}  {remark}".rstrip(), flush=True)


def test_data() -> Path:
    if "PDQPP_TEST_DATA" not in os.environ:
        print("  skipped: set PDQPP_TEST_DATA to the folder of public test data")
        sys.exit()
    return Path(os.environ["PDQPP_TEST_DATA"]).resolve()


def real_texts(collection, count=None):
    from pdqpp.formats.texts import read_texts

    documents = read_texts(test_data() / "collections" / collection / "corpus.jsonl.gz")
    return [document.whole for document in islice(documents, count)]
