"""Configs, without running a job."""

import pytest
import yaml
from support import ROOT, make_vectors, plan, write

from pdqpp import InputError
from pdqpp.pipeline.config import load_config

pytestmark = pytest.mark.usefixtures("elsewhere")


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("experimnet: {}", "the config: unknown key 'experimnet'. Did you mean 'experiment'"),
        ("evaluation: {alpha: 5}", "evaluation.alpha: must be less than 1, not 5"),
        ("evaluation: {metric: ndgc}", "evaluation.metric: unknown metric"),
        ("name: ../up", "name: '../up' must be"),
        ("experiment: {retrievers: [tasb]}", "unknown retriever 'tasb'.*Did you mean 'tas-b'"),
        ("experiment: {collections: [dl91]}", "unknown collection 'dl91'"),
        ("experiment: {predictors: [PDQP]}", "Did you mean 'PDQPP'"),
        ("experiment: {predictors: []}", "experiment.predictors"),
        ("experiment: {predictors: [BERTQPP-ce]}", "must be trained"),
        ("predictors: {NCQ: {grid: {k: [1]}}}", "unknown predictor 'NCQ' in predictors"),
        ("predictors: {SD: {grid: {h: [1]}}}", "predictor 'SD': unknown parameter 'h'"),
        ("predictors: {SD: {grid: {k: [0]}}}", "whole number above 0"),
        ("collections: {demo: {path: nowhere}}", "collection 'demo': the folder nowhere does not"),
        ("collections: {demo: {path: .}}", "has no corpus.jsonl"),
        ("collections: {demo: {ir_datasets: cranfeld}}", "no dataset 'cranfeld'.*cranfield"),
        ("retrievers: {tas-b: {model: ./absent}}", "retriever 'tas-b'.*does not exist"),
        ("retrievers: {tas-b: {run: absent.trec}}", "cannot read absent.trec"),
        ("retrievers: {tas-b: {normalize: maybe}}", "retrievers.tas-b.normalize"),
        ("release: nowhere", "has no data/runs"),
        ("depth: true", "depth: must be a whole number"),
        ("name: null", "name: must be a valid string"),
        ("collections: {demo: {train: nope}}", "unknown collection 'nope' in `train`"),
        ("{predictors: {SD: {file: a}}, sweeps: {SD: {k: [1]}}}", "no parameter to sweep"),
        ("decisions: {dear: tasb}", "Did you mean 'tas-b'"),
        ("retrievers: {x: {scoring: bm24}}", "retrievers.x: unknown scoring 'bm24'.*'bm25'"),
        ("retrievers: {x: {modle: a}}", "retrievers.x: unknown key 'modle'. Did you mean 'model'"),
        ("retrievers: {x: {scoring: maxsim}}", "retrievers.x.model"),
        ("retrievers: [bm25]", "retrievers: must be a valid dictionary"),
        ("collections: {a b: {path: .}}", "collections.a b: 'a b' must be"),
        ("collections: {demo: {grades: {high: 1}}}", "collections.demo.grades.high"),
        ("report: {side_only: [NQC]}", "NQC, which is in no side table"),
        ("report: {side_tables: {main: [NQC]}}", "name of the main table"),
    ],
)
def test_a_bad_config_is_named(config, message):
    with pytest.raises(InputError, match=message):
        plan(yaml.safe_load(config))


@pytest.mark.parametrize(
    ("config", "key"),
    [
        ("retrievers: {ql: {k1: 1}}", "k1"),
        ("retrievers: {tas-b: {mu: 5}}", "mu"),
        ("retrievers: {x: {run: a, model: b}}", "model"),
        ("retrievers: {x: {run: a, normalize: true}}", "normalize"),
        ("retrievers: {tas-b: {distances: true}}", "distances"),
        ("retrievers: {tas-b: {doc_ids: a}}", "doc_ids"),
        ("retrievers: {tas-b: {query_revision: a}}", "query_revision"),
        ("retrievers: {tas-b: {doc_vectors: a, doc_prefix: b}}", "doc_prefix"),
        ("retrievers: {tas-b: {query_vectors: a, query_length: 9}}", "query_length"),
        ("retrievers: {x: {doc_vectors: a, query_vectors: b, precision: float16}}", "precision"),
        ("retrievers: {colbert: {normalize: true}}", "normalize"),
        ("retrievers: {tas-b: {max_length: 9, doc_length: 8, query_length: 7}}", "max_length"),
        ("collections: {scifact: {split: train}}", "split"),
        ("collections: {scifact: {qrels: a}}", "qrels"),
        ("collections: {scifact: {encoding: latin-1}}", "encoding"),
        ("collections: {x: {path: a, encoding: latin-1}}", "encoding"),
        ("collections: {x: {qrels: a, split: dev}}", "split"),
        ("collections: {x: {qrels: a, query_field: title}}", "query_field"),
        ("collections: {x: {qa_file: a, query_field: title}}", "query_field"),
        ("collections: {x: {path: a, qa_sample: 5}}", "qa_sample"),
        ("predictors: {x: {file: a, grid: {k: [1]}}}", "grid"),
        ("{release: a, form: released}", "form"),
        ("{release: a, predictors: {SD: {grid: {k: [1]}}}}", "predictors"),
    ],
)
def test_a_key_that_would_be_ignored_is_refused(config, key):
    with pytest.raises(InputError, match=f"`{key}` means nothing"):
        load_config(yaml.safe_load(config))


def test_a_preset_passes_on_only_the_keys_that_apply():
    retriever = load_config({"retrievers": {"dpr": {"doc_vectors": "index"}}}).retrievers["dpr"]
    assert "question_encoder" in retriever.query_model
    assert not {"model", "title_separator"} & retriever.model_fields_set


def test_a_key_without_a_value_is_left_out():
    retrievers = load_config({"retrievers": {"dpr": {"query_vectors": None}}}).retrievers
    assert retrievers["dpr"] == load_config({}).retrievers["dpr"]


def test_settings_for_an_unselected_predictor_of_a_companion_are_refused():
    with pytest.raises(InputError, match="robustness: `settings` names SMV"):
        plan({"robustness": {"settings": {"smv": {"k": 5}}}}).jobs_for(["robustness"])


def test_the_predictors_that_decide():
    for selected, deciders in ((["NQC", "SD", "Fusion"], ["Fusion", "SD"]), (["NQC"], ["NQC"])):
        assert plan({"experiment": {"predictors": selected}}).outline.deciders == deciders


def test_strings_from_the_command_line_get_their_types():
    config = load_config(
        {
            "evaluation": {"alpha": "1e-3", "split_level": "false"},
            "experiment": {"predictors": "SD"},
            "name": 2019,
        }
    )
    assert (config.evaluation.alpha, config.evaluation.split_level) == (0.001, False)
    assert (config.experiment.predictors, config.name) == (["SD"], "2019")


def test_a_preset_belongs_to_its_data():
    given = {
        "cranfield": {"path": "already-regraded"},
        "mine": {"ir_datasets": "cranfield"},
        "all-dl19": {"ir_datasets": "msmarco-passage/trec-dl-2019"},
        "dl20": {"shards": 2},
    }
    found = load_config({"collections": given}).collections
    assert found["cranfield"].model_fields_set == {"path"}
    assert found["mine"].grades[1] == 4
    assert found["all-dl19"].relevant_from == found["dl20"].relevant_from == 2


def test_needs_decide_what_applies(toy):
    run = write(toy / "run", "q0 Q0 d0 1 1 t\n")
    study = plan(
        {
            "experiment": {
                "collections": ["bare"],
                "retrievers": ["run", "vectors"],
                "predictors": ["sd", "WIG", "PDQPP"],
            },
            "collections": {"bare": {"qrels": str(toy / "qrels" / "test.tsv")}},
            "retrievers": {"run": {"run": str(run)}, "vectors": make_vectors(toy)},
        }
    )
    assert [list(cell.predictors) for cell in study.cells] == [["SD"], ["SD", "PDQPP"]]


def test_the_paper_keeps_the_released_forms_and_grids():
    study = plan(yaml.safe_load((ROOT / "config" / "paper.yaml").read_text()))
    assert "terms" in study.predictors["WIG"].needs
    assert study.predictors["DenseQPP"].tuning_grid("ance")["sigma"] == [0.25]
    assert len(study.predictors["DenseQPP"].tuning_grid("minilm-l12")["sigma"]) == 9
    assert len(study.outline.tables["main"]) == 20
