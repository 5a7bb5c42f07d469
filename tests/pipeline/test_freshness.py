"""Whatever came before, a plain run gives the files of a run from nothing."""

import copy
import os
import random
import shutil
import signal
import time
from contextlib import suppress

import numpy as np
import pytest
from support import WORDS, Workflow, command, make, make_collection, make_transformer, plan, write

from pdqpp import InputError
from pdqpp.pipeline.graph import Progress
from pdqpp.pipeline.records import from_json, to_json

QUALITY = "results/demo/data/quality.csv"
OWN = """
from pathlib import Path
from helper import POWER

def gap(scores):
    return abs(scores[0] - scores[int(Path("rank.txt").read_text())]) ** POWER
"""


def write_run(path, seed):
    rng = np.random.default_rng(seed)
    return write(
        path, "".join(f"q{q} Q0 d{d} 0 {rng.random()} t\n" for q in range(16) for d in range(20))
    )


def write_predictions(path, sign):
    return write(path, "".join(f"q{q}\t{sign * (q * 7 % 16)}\n" for q in range(16)))


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    make_collection(folder / "toy")
    write_run(folder / "run.trec", 0), write_predictions(folder / "mine.tsv", 1)
    experiment = {"collections": ["toy"], "retrievers": ["given", "bm25"]}
    config = {"experiment": experiment | {"predictors": ["SD", "NQC", "Mine"]}}
    config |= {
        "collections": {"toy": {"path": "toy"}},
        "retrievers": {"given": {"run": "run.trec"}},
    }
    study = Workflow(folder, config | {"predictors": {"Mine": {"file": "mine.tsv"}}})
    study.run()
    return study


@pytest.fixture
def study(finished, tmp_path):
    folder = shutil.copytree(finished.folder, tmp_path / "copy")
    return Workflow(folder, copy.deepcopy(finished.config))


def tau(study, predictor="Mine"):
    rows = (row for row in study.rows("quality") if row["predictor"] == predictor)
    return float(next(rows)["value"])


def interrupt(study, after, how=signal.SIGINT):
    """Stop a run once a line of its output has `after`, or after that many seconds."""
    with study.start() as run:
        if isinstance(after, str):
            assert any(after in line for line in run.stdout)
        else:
            time.sleep(after)
        with suppress(ProcessLookupError):
            os.killpg(run.pid, how)
        run.communicate()


def test_a_second_run_has_nothing_to_do_even_without_snakemakes_records(study):
    assert "Nothing to be done" in study.run()
    shutil.rmtree(study.folder / ".snakemake")
    assert "Nothing to be done" in study.run()
    study.config["seed"] = 1
    assert study.planned()["tune"] == 2


def test_an_interrupted_run_and_a_partial_one_leave_nothing_stale(study):
    before, old = tau(study), study.files()
    write_predictions(study.folder / "mine.tsv", -1)
    interrupt(study, "(Rule: tune)")
    study.run(QUALITY)
    assert tau(study) == pytest.approx(-before)
    assert not {"data/predictions.parquet", "tables/summary.tex"} & study.files().keys()
    study.run()
    new = study.files()
    assert new.keys() == old.keys()
    assert all(
        new[name] != old[name] for name in ("data/predictions.parquet", "tables/summary.tex")
    )


def test_only_this_configs_files_and_the_users_own_stay(study):
    notes = write(study.results / "tables" / "quality-notes.md", "mine")
    study.config["experiment"] |= {"retrievers": ["kept"], "predictors": ["SD"]}
    study.config["retrievers"]["kept"] = {"run": "results/demo/runs/toy/bm25.trec"}
    study.run(QUALITY)
    left = [name for name in study.files() if any(old in name for old in ("given", "bm25", "NQC"))]
    assert left == ["runs/toy/bm25.trec"] and notes.read_text() == "mine"


def test_a_users_predictor_follows_all_that_it_reads(study):
    write(study.folder / "own.py", OWN), write(study.folder / "helper.py", "POWER = 1")
    study.config["experiment"] |= {"retrievers": ["given"], "predictors": ["own:gap"]}
    found = []
    for name, text in (("rank.txt", "1"), ("rank.txt", "9"), ("helper.py", "POWER = -1")):
        write(study.folder / name, text)
        study.run(QUALITY)
        found.append(tau(study, "own:gap"))
    assert found[0] != found[1] == pytest.approx(-found[2])


def test_a_partial_target_leaves_what_is_still_current(study):
    write(study.folder / "own.py", "def top(scores):\n    return scores[0]")
    study.config["experiment"]["predictors"] = ["SD", "own:top"]
    study.run()
    before = study.files()
    study.run("results/demo/data/comparison.csv")
    assert before.items() <= study.files().items()


@pytest.mark.parametrize("option", ["--dag", "--rulegraph", "--summary"])
def test_snakemakes_views_need_no_cores_and_change_nothing(study, option):
    before = study.files()
    done = command("run", option, "--configfile", "study.yaml", cwd=study.folder)
    assert (done.returncode, study.files()) == (0, before) and "tune" in done.stdout


def test_an_edited_result_is_made_again(study, monkeypatch):
    monkeypatch.chdir(study.folder)
    planned = plan(study.config)
    assert Progress(planned.graph).is_done(planned.tables)
    write(study.results / "tables" / "summary.tex", "0.999")
    assert not Progress(planned.graph).is_done(planned.tables)


def test_a_file_that_changes_during_a_run_is_not_cached_as_the_old_one(study, monkeypatch):
    monkeypatch.chdir(study.folder)
    planned = plan(study.config | {"cache": "empty"})
    write(study.folder / "toy" / "corpus.jsonl", '{"_id": "d0", "text": "bab"}')
    with pytest.raises(InputError, match=r"corpus\.jsonl changed while the study ran"):
        make(planned, planned.cells[0].collection.corpus)
    assert not list(study.folder.glob("empty/corpora/*/*"))


def test_work_is_kept_when_its_input_is_only_moved_meanwhile(study, monkeypatch):
    monkeypatch.chdir(study.folder)
    job = plan(study.config | {"cache": "empty"}).cells[0].collection.corpus
    run = type(job).run
    monkeypatch.setattr(type(job), "run", lambda own: (run(own), shutil.move("toy", "moved")))
    with pytest.raises(InputError, match="cannot read"):
        job.make()
    assert job.path.exists()


def test_every_job_survives_its_spec(elsewhere):
    bare = {name: {"scoring": name} for name in ("bm25", "dirichlet")}
    experiment = {"retrievers": ["tas-b", "colbert", *bare], "predictors": ["Fusion-CE", "WRIG"]}
    study = plan({"experiment": experiment, "retrievers": bare})
    jobs = study.jobs_for(["variations", "comparison", "robustness"])
    for job in jobs.values():
        again = from_json(to_json(job))
        assert (again.id, repr(again), again.site.code) == (job.id, repr(job), job.site.code)


class Editor:
    """Random things that people do to a study."""

    def __init__(self, study, seed):
        self.study, self.random = study, random.Random(seed)
        self.config, self.folder = study.config, study.folder

    def choose(self, *choices):
        return self.random.choice(choices)

    def some(self, choices):
        return self.random.sample(choices, self.random.randint(1, len(choices)))

    def select_retrievers(self):
        self.config["experiment"]["retrievers"] = self.some(["tiny", "given", "bm25"])

    def select_predictors(self):
        others = ["NQC", "Mine", "own:gap", "PDQPP", "Clarity", "DenseQPP"]
        self.config["experiment"]["predictors"] = ["SD", *self.some(others)[:3]]

    def set_general_key(self):
        self.config |= self.choose(
            {"seed": self.choose(1, 2)},
            {"depth": self.choose(12, 1000)},
            {"evaluation": {"metric": self.choose("AP", "RR@10"), "alpha": self.choose(0.05, 0.1)}},
        )

    def set_model_key(self):
        self.config["retrievers"]["tiny"] |= self.choose(
            {"query_prefix": self.choose("", "bab ")}, {"doc_prefix": self.choose("", "dof ")}
        )

    def edit_text(self):
        path = self.folder / "toy" / self.choose("corpus.jsonl", "queries.jsonl")
        before, lines = path.stat(), path.read_text().splitlines()
        at = self.random.randrange(len(lines))
        lines[at] = f'{lines[at][:-5]}{self.choose(*WORDS)}"}}'
        write(path, "\n".join(lines) + "\n")
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    def edit_qrels(self):
        path = self.folder / "toy" / "qrels" / "test.tsv"
        lines = path.read_text().splitlines(True)
        lines.pop(self.random.randrange(1, len(lines)))
        write(path, "".join(lines))

    def edit_given_files(self):
        write_run(self.folder / "run.trec", self.choose(0, 1))
        write_predictions(self.folder / "mine.tsv", self.choose(1, -1))

    def edit_own_predictor(self):
        write(self.folder / "rank.txt", self.choose("1", "2"))
        write(self.folder / "helper.py", f"POWER = {self.choose(1, 0.5)}")

    def ask_for_a_part(self):
        files = "data/quality.csv data/predictions.parquet tables/all.tex data/ranks.csv".split()  # noqa: SIM905
        self.study.run(self.choose("runs", *(f"results/demo/{file}" for file in files)))

    def interrupt(self):
        interrupt(self.study, self.random.uniform(1, 9), self.choose(signal.SIGINT, signal.SIGKILL))

    def delete(self):
        patterns = "results/demo/* results/demo/**/*.* resources/* resources/*/*/* .snakemake"
        found = sorted(self.folder.glob(self.choose(*patterns.split())))
        for path in self.random.sample(found, min(len(found), 2)):
            shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)


@pytest.mark.slow
def test_random_histories_end_as_a_run_from_nothing_does(study, tmp_path):
    """PDQPP_TEST_ROUNDS and PDQPP_TEST_SEED make it longer, or another."""
    make_transformer(study.folder / "tiny")
    write(study.folder / "own.py", OWN)
    study.config["retrievers"]["tiny"] = {"model": "tiny"}
    study.config["collections"]["toy"]["shards"] = 2
    study.config["experiment"] |= {"retrievers": ["tiny", "given"], "predictors": ["SD", "own:gap"]}
    editor = Editor(study, int(os.environ.get("PDQPP_TEST_SEED", 0)))
    editor.edit_own_predictor()
    edits = [name for name in vars(Editor) if name.startswith(("select_", "set_", "edit_"))]
    for round in range(int(os.environ.get("PDQPP_TEST_ROUNDS", 3))):
        steps = editor.random.sample(edits, 2) + editor.some(
            ["ask_for_a_part", "interrupt", "delete"]
        )
        steps.insert(editor.random.randrange(len(steps) + 1), editor.choose(*edits))
        print(round, *steps, flush=True)
        for step in steps:
            getattr(editor, step)()
        # A shard whose entry has lost a file is rightly made again.
        cache, kept = study.folder / "resources", study.shards()
        kept = {name: kept[name] for name in kept if (cache / name).with_suffix(".json").exists()}
        study.run()

        made = shutil.ignore_patterns("results", "resources", ".snakemake", "__pycache__")
        afresh = Workflow(
            shutil.copytree(study.folder, tmp_path / str(round), ignore=made), study.config
        )
        afresh.run()
        ours, theirs = study.files(), afresh.files()
        assert [name for name in ours | theirs if ours.get(name) != theirs.get(name)] == []
        assert kept.items() <= study.shards().items()
        assert len({(cache / name).read_bytes() for name in study.shards()}) == len(study.shards())
