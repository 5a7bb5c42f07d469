"""The manual's examples run, its links lead somewhere, and it keeps up with the code."""

import re
import shlex
import tomllib

import jsonschema
import numpy as np
import pytest
import yaml
from support import ROOT, write

from pdqpp.cli.main import main
from pdqpp.cli.manual import generated_files, key_tables, schema
from pdqpp.pipeline.config import load_config

PAGES = [
    ROOT / "README.md",
    *ROOT.glob("docs/*.md"),
    *ROOT.glob("config/*.md"),
    ROOT / "results/README.md",
]


def examples(language):
    return [
        pytest.param(code, id=f"{page.relative_to(ROOT)}-{number}")
        for page in sorted(PAGES)
        for number, code in enumerate(
            re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.S)
        )
    ]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The files that the examples name."""
    rng = np.random.default_rng(0)
    run = (f"q{q} Q0 d{d} 0 {rng.random()} t\n" for q in range(60) for d in range(30))
    write(tmp_path / "run.trec", "".join(run))
    write(
        tmp_path / "qrels.txt",
        "".join(f"q{q} 0 d{d} {d % 3}\n" for q in range(60) for d in range(9)),
    )
    write(tmp_path / "mine.tsv", "".join(f"q{q}\t{rng.random()}\n" for q in range(60)))
    notes = [
        " ".join(rng.choice(["sea", "tides", "moon", "bank", "bee", "loan"], 4)) for _ in range(30)
    ]
    write(tmp_path / "notes.txt", "\n".join(notes))
    labelled = (f"{notes[at][:9]},{at}\n" for at in range(12))
    write(tmp_path / "labelled.csv", "query,answer\n" + "".join(labelled))
    (own,) = (e.values[0] for e in examples("python") if e.values[0].startswith("# my_predictors"))
    write(tmp_path / "my_predictors.py", own)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)


@pytest.mark.parametrize("code", examples("python"))
def test_python_examples_run(folder, code, capsys):
    exec(code, {"__name__": "example"})
    assert "nan" not in capsys.readouterr().out.lower()


@pytest.mark.parametrize("code", examples("sh"))
def test_command_examples_run(folder, code):
    for line in code.replace("\\\n", "").splitlines():
        program, *arguments = shlex.split(line, comments=True)
        assert program == "pdqpp" and main(arguments) == 0


@pytest.mark.parametrize("code", examples("yaml"))
def test_config_examples_are_valid(code):
    assert load_config(yaml.safe_load(code)).model_fields_set >= yaml.safe_load(code).keys()
    jsonschema.validate(yaml.safe_load(code), yaml.safe_load(schema()))


@pytest.mark.parametrize("path", sorted(ROOT.glob("config/*.yaml")), ids=lambda path: path.name)
def test_the_shipped_configs_follow_the_schema(path):
    jsonschema.validate(yaml.safe_load(path.read_text()), yaml.safe_load(schema()))


def test_every_config_key_has_a_meaning():
    assert not re.findall(r"^.*\| None.* \|$", key_tables(), re.M)


def test_the_generated_files_are_current():
    """If this fails, run `python -m pdqpp.cli.manual`."""
    for name, text in generated_files().items():
        assert (ROOT / name).read_text(encoding="utf-8") == text, name


def test_the_conda_environments_hold_the_libraries():
    needed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    for name, others in (("cpu", ("snakemake",)), ("gpu", ("snakemake", "faiss"))):
        listed = yaml.safe_load((ROOT / "envs" / f"{name}.yaml").read_text())["dependencies"]
        assert listed[-1]["pip"] == [line for line in needed if not line.startswith(others)]


def test_links_lead_to_files():
    for page in PAGES:
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name}: {target}"


def test_ci_runs_the_readmes_test_command():
    (line,) = re.findall(r"^ +(python3 .*pytest)$", (ROOT / "README.md").read_text(), re.M)
    assert line in (ROOT / ".ci" / "run").read_text()
