"""Small collections, small models, and ways to run the command and the workflow."""

import csv
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import yaml

from pdqpp.collections.corpus import Corpus, export_corpus
from pdqpp.formats.texts import Text
from pdqpp.pipeline.config import load_config
from pdqpp.pipeline.study import Study
from pdqpp.retrieval import shards
from pdqpp.retrieval.index import Index, build_index

ROOT = Path(__file__).parents[1]
WORDS = [
    first + second for first in ("ba", "do", "ki", "lu", "mo", "ra") for second in "bcfgjkmpvz"
]


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def read_rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def make_collection(folder, docs=80, queries=16, seed=0):
    """A BEIR folder. Query i takes its words from document i, and a few others are relevant too."""
    rng = np.random.default_rng(seed)
    odds = 1 / np.arange(1, len(WORDS) + 1)
    texts = [rng.choice(WORDS, rng.integers(4, 14), p=odds / odds.sum()) for _ in range(docs)]
    corpus = [{"_id": f"d{at}", "title": "", "text": " ".join(t)} for at, t in enumerate(texts)]
    asked = [
        {"_id": f"q{at}", "text": " ".join(rng.choice(texts[at], rng.integers(3, 7)))}
        for at in range(queries)
    ]
    judged = [
        f"q{at}\td{doc}\t{2 if doc == at else 1}\n"
        for at in range(queries)
        for doc in sorted({at, *rng.choice(docs, 8).tolist()})
    ]
    write(folder / "corpus.jsonl", "".join(json.dumps(row) + "\n" for row in corpus))
    write(folder / "queries.jsonl", "".join(json.dumps(row) + "\n" for row in asked))
    write(folder / "qrels" / "test.tsv", "query-id\tcorpus-id\tscore\n" + "".join(judged))
    return folder


def make_vectors(folder, docs=80, queries=16):
    """A retriever's config entry: given vectors for `make_collection`, which need no torch."""
    rng = np.random.default_rng(1)
    matrix = rng.normal(1, 1, (docs, 12)).astype(np.float32)
    asked = matrix[:queries] + rng.normal(0, 0.8, (queries, 12)).astype(np.float32)
    entry = {}
    for side, letter, vectors in (("doc", "d", matrix), ("query", "q", asked)):
        ids = write(
            folder / f"{side}.txt", "".join(f"{letter}{at}\n" for at in range(len(vectors)))
        )
        np.save(folder / f"{side}.npy", vectors)
        entry |= {f"{side}_vectors": str(folder / f"{side}.npy"), f"{side}_ids": str(ids)}
    return entry


def make_transformer(folder, family="bert", seed=0):
    """A checkpoint with seeded weights, which do not depend on how transformers initialises."""
    import torch
    import transformers

    vocabulary = {
        t: at for at, t in enumerate(["[CLS]", "[PAD]", "[SEP]", "[UNK]", "[MASK]", *WORDS])
    }
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
    inner = {"hidden_dim" if family == "distilbert" else "intermediate_size": 32}
    config = transformers.AutoConfig.for_model(
        family,
        vocab_size=len(vocabulary),
        max_position_embeddings=64,
        pad_token_id=1,
        **sizes,
        **inner,
    )
    model, rng = transformers.AutoModel.from_config(config), np.random.default_rng(seed)
    for name, weight in sorted(model.named_parameters()):
        if "norm" not in name.lower():
            spread = 1 if "word_embeddings" in name else 0.2
            weight.data = torch.tensor(rng.normal(0, spread, weight.shape), dtype=torch.float32)
    model.save_pretrained(folder)
    transformers.BertTokenizer(vocab=vocabulary, model_max_length=48).save_pretrained(folder)
    return folder


def as_colbert(folder):
    """Give a checkpoint of 16 dimensions the layout of ColBERT's own, and return its head."""
    import torch
    from safetensors.torch import load_file, save_file

    head = torch.tensor(np.random.default_rng(0).normal(size=(8, 16)), dtype=torch.float32)
    weights = {f"bert.{k}": v for k, v in load_file(folder / "model.safetensors").items()}
    save_file(weights | {"linear.weight": head}, folder / "model.safetensors", {"format": "pt"})
    config = json.loads((folder / "config.json").read_text()) | {"architectures": ["HF_ColBERT"]}
    write(folder / "config.json", json.dumps(config))
    return head


def indexed(folder, vectors, count):
    manifest = folder / "corpus" / "corpus.json"
    export_corpus(lambda: (Text(str(at), f"t{at}") for at in range(len(vectors))), manifest, count)
    paths = [folder / f"shard-{at}.npy" for at in range(count)]
    for at, path in enumerate(paths):
        own, origin = vectors[at::count], {"key": str(at)}
        shards.write_shard(path, own.shape, origin, lambda a, b, own=own: own[a:b])
    build_index(
        folder / "index.json", Corpus(manifest), [(p, str(at)) for at, p in enumerate(paths)]
    )
    return Index(folder / "index.json", Corpus(manifest))


def plan(config):
    return Study(load_config(config))


def make(study, job):
    """Run a job and all before it in this process, without Snakemake."""
    for earlier in study.graph.before(job):
        make(study, earlier)
    job.make()
    return job


def command(*arguments, cwd=None, **environment):
    return subprocess.run(
        [sys.executable, "-m", "pdqpp", *map(str, arguments)],
        cwd=cwd,
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )


class Workflow:
    """`pdqpp run` in a folder of its own, with `config` as its config file."""

    def __init__(self, folder, config, **environment):
        self.folder, self.config, self.environment = folder, config, environment
        self.results = folder / "results" / config.get("name", "demo")

    def arguments(self, *extra):
        write(
            self.folder / "study.yaml",
            yaml.safe_dump(json.loads(json.dumps(self.config, default=str))),
        )
        return [
            "run",
            *extra,
            "--configfile",
            "study.yaml",
            *([] if "--cores" in extra else ["--cores", "2"]),
        ]

    def attempt(self, *extra):
        done = command(*self.arguments(*extra), cwd=self.folder, **self.environment)
        return done.returncode, done.stdout + done.stderr

    def run(self, *extra):
        code, output = self.attempt(*extra)
        assert code == 0, output[-4000:]
        return output

    def error(self, *extra):
        """The one message of a run that must fail."""
        code, output = self.attempt(*extra)
        assert code != 0
        assert "Traceback" not in output
        (message,) = set(re.findall(r"^pdqpp: (.*)", output, re.MULTILINE))
        return message

    def planned(self, *extra):
        """How many jobs of each rule a dry run would start."""
        output = self.run(*extra, "--dry-run")
        counts = re.findall(r"^(\w+) +(\d+)$", output, re.MULTILINE)
        return {rule: int(count) for rule, count in counts if rule != "total"}

    def start(self, *extra):
        """In a process group of its own, as from a terminal."""
        return subprocess.Popen(
            [sys.executable, "-m", "pdqpp", *self.arguments(*extra)],
            cwd=self.folder,
            env=os.environ | self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def shards(self):
        """Each file of vectors in the cache, with what changes if it is written again."""
        cache = self.folder / self.config.get("cache", "resources")
        files = [*cache.glob("*/*/shard.npy"), *cache.glob("tokens/*/vectors.npz")]
        return {f.relative_to(cache): (f.stat().st_ino, f.stat().st_mtime_ns) for f in files}

    def files(self):
        """The results, without the logs and the workflow's own notes."""
        found = {path.relative_to(self.results): path for path in self.results.rglob("*")}
        kept = {
            name: path for name, path in found.items() if name.parts[0] not in ("logs", ".state")
        }
        return {str(name): path.read_bytes() for name, path in kept.items() if path.is_file()}

    def rows(self, name):
        return read_rows(self.results / "data" / f"{name}.csv")
