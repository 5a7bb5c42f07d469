"""`python -m pdqpp.jobs MODULE.FUNCTION --log FILE --ARGUMENT VALUE ...`

A job's signature is its command line. An argument that is not a path, a string or an integer
comes as JSON.
"""

import argparse
import importlib
import inspect
import json
import os
import sys
import time
import traceback
from pathlib import Path
from typing import Any

from pdqpp.errors import InputError, describe

_OPTIONS: dict[Any, dict[str, Any]] = {
    Path: {"type": Path},
    Path | None: {"type": Path, "nargs": "?"},
    list[Path]: {"type": Path, "nargs": "*", "default": []},
    str: {},
    int: {"type": int},
}


def main() -> int:
    module, _, name = sys.argv[1].rpartition(".")
    job = getattr(importlib.import_module(f"pdqpp.jobs.{module}"), name)
    parser = argparse.ArgumentParser(prog=sys.argv[1], allow_abbrev=False)
    parser.add_argument("--log", type=Path, required=True)
    for parameter in inspect.signature(job).parameters.values():
        options = _OPTIONS.get(parameter.annotation, {"type": json.loads})
        parser.add_argument(f"--{parameter.name.replace('_', '-')}", **options)
    arguments = vars(parser.parse_args(sys.argv[2:]))
    log: Path = arguments.pop("log")
    # Snakemake limits OpenMP to the job's cores; the tokeniser's threads need telling too.
    os.environ.setdefault("RAYON_NUM_THREADS", os.environ.get("OMP_NUM_THREADS", "0"))

    started = time.monotonic()
    try:
        job(**arguments)
    except (InputError, OSError) as error:
        print(f"pdqpp: {describe(error)}", file=sys.stderr)
        log.write_text(f"pdqpp: {describe(error)}\n", encoding="utf-8")
        return 1
    except KeyboardInterrupt:
        log.write_text("pdqpp: interrupted. Finished work is kept: run the same command to go on\n")
        return 130
    except Exception:
        log.write_text(traceback.format_exc(), encoding="utf-8")
        raise
    log.write_text(f"{sys.argv[1]} took {time.monotonic() - started:.1f} s\n")
    return 0


if __name__ == "__main__":
    sys.exit(main())
