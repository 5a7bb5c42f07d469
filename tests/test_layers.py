import ast

from support import ROOT

# Each may import only from those before it.
ORDER = (
    "errors limits storage formats text predictors collections retrieval training evaluation "
    "studies reporting plan jobs api calibration cli"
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
