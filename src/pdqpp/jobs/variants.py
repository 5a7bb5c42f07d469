"""Other wordings of the queries, stored like topics so that the same job encodes them."""

from pathlib import Path

from pdqpp.collections.corpus import Corpus, whole_texts
from pdqpp.collections.topics import Topics
from pdqpp.errors import InputError
from pdqpp.formats.texts import read_variants
from pdqpp.storage import write_json

_TRAINING_DOCUMENTS = 200_000


def given(topics: Path, file: Path, out: Path) -> None:
    queries, variants = Topics.load(topics).queries, read_variants(file)
    # The authors of PDQPP number the variants of query 7 as 7_0, 7_1, ...
    for name in [name for name in variants if name not in queries]:
        variants.setdefault(name.rpartition("_")[0], []).extend(variants[name])
    if not queries.keys() & variants.keys():
        raise InputError(f"{file} has no variant of any query, such as {next(iter(queries))!r}")
    _write(out, queries, variants)


def generate(topics: Path, corpus: Path, settings: dict[str, int], out: Path) -> None:
    from pdqpp.text.variants import make_variants, train_neighbours

    # Documents are dealt to shards in turn, so one shard is a fair sample.
    sample = Corpus(corpus).shard_table(0)[:_TRAINING_DOCUMENTS]
    neighbours = train_neighbours(whole_texts(sample).to_pylist(), settings["seed"])
    queries = Topics.load(topics).queries
    _write(out, queries, make_variants(queries, neighbours, settings["count"]))


def _write(out: Path, queries: dict[str, str], variants: dict[str, list[str]]) -> None:
    pairs = [(at, text) for at, name in enumerate(queries) for text in variants.get(name, [])]
    texts = {str(row): text for row, (_, text) in enumerate(pairs)}
    write_json(out, {"queries": texts, "owners": [owner for owner, _ in pairs]})
