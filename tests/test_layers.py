import ast
import subprocess
import sys

from support import ROOT

# Each may import only from those before it.
ORDER = (
    "errors limits storage digests formats text predictors collections retrieval training "
    "evaluation reporting pipeline studies api calibration cli"
)
LAYERS = ORDER.split()


def imports(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}".split(".") for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)


def test_imports_point_one_way():
    package, wrong = ROOT / "src" / "pdqpp", []
    for path in package.rglob("[!_]*.py"):
        layer = path.relative_to(package).parts[0].removesuffix(".py")
        allowed = LAYERS[: LAYERS.index(layer) + 1]
        for top, *inner in imports(path):
            if top == "snakemake" or (top == "pdqpp" and inner[0] not in allowed):
                wrong.append(f"{path.relative_to(package)} imports {'.'.join([top, *inner])}")
    assert not wrong


def test_each_stage_has_a_rule_file_of_its_name():
    stages = {path.stem for path in ROOT.glob("src/pdqpp/pipeline/stages/[!_]*.py")}
    assert stages == {path.stem for path in ROOT.glob("workflow/rules/*.smk")} - {"common"}


def test_planning_loads_no_heavy_library(tmp_path):
    code = """
import sys
from pdqpp.pipeline.config import load_config
from pdqpp.pipeline.study import Study
Study(load_config({})).jobs_for(["variations", "comparison", "robustness"])
print(*{"torch", "faiss", "pandas", "matplotlib", "scipy", "pyarrow"} & sys.modules.keys())
"""
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True
    )
    assert (done.stdout, done.stderr) == ("\n", "")
