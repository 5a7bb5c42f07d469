"""`python -m pdqpp.pipeline SPEC` runs one job. Every rule's command is this."""

import os
import sys
import time
import traceback
from contextlib import suppress
from pathlib import Path

from pdqpp.errors import InputError, describe
from pdqpp.pipeline.spec import Spec


def main(path: Path) -> int:
    # Snakemake limits OpenMP to the job's cores; the tokeniser's threads need telling too.
    os.environ.setdefault("RAYON_NUM_THREADS", os.environ.get("OMP_NUM_THREADS", "0"))
    log, started = path.with_suffix(""), time.monotonic()
    try:
        spec = Spec.load(path)
        spec.run()
        log.write_text(f"{spec.job.rule} took {time.monotonic() - started:.1f} s\n")
    except (InputError, OSError) as error:
        return _failed(log, f"pdqpp: {describe(error)}\n")
    except KeyboardInterrupt:
        _failed(log, "pdqpp: interrupted. Finished work is kept: run the same command to go on\n")
        return 130
    except Exception:
        return _failed(log, traceback.format_exc())
    return 0


def _failed(log: Path, message: str) -> int:
    print(message, end="", file=sys.stderr)
    with suppress(OSError):  # a full disk may be the very cause
        log.write_text(message, encoding="utf-8")
    return 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
