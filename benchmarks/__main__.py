import argparse
import subprocess
import sys

USUAL = ["encoding", "colbert", "search", "terms", "predictors", "tuning", "interfaces"]
LONG = ["scale", "significance"]

parser = argparse.ArgumentParser(prog="python -m benchmarks")
parser.add_argument("stages", nargs="*", help=f"default: {' '.join(USUAL)}; also: {' '.join(LONG)}")
# A process for each stage keeps torch apart from faiss, and one stage's memory from the next.
for stage in parser.parse_args().stages or USUAL:
    print(f"\n{stage}", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{stage}"], check=True)
