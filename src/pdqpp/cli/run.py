"""`pdqpp run`: Snakemake on the bundled workflow, with the current folder as working directory."""

import os
import sys
from pathlib import Path

from pdqpp.pipeline.bundle import BUNDLE


def run(arguments: list[str]) -> None:
    snakefile = str(BUNDLE / "Snakefile")
    command = [sys.executable, "-m", "snakemake", "--snakefile", snakefile]
    os.execv(sys.executable, [*command, *map(_bundled, arguments)])


def _bundled(argument: str) -> str:
    """config/paper.yaml and profiles/slurm mean the bundled ones, unless this folder has them."""
    option, equals, value = argument.rpartition("=")
    ours = value.startswith(("config/", "profiles/")) and (BUNDLE / value).exists()
    return f"{option}{equals}{BUNDLE / value}" if ours and not Path(value).exists() else argument
