"""Other wordings of a query, made by swapping one word for a skip-gram neighbour."""

from collections.abc import Mapping, Sequence

from gensim.models import KeyedVectors, Word2Vec

from pdqpp.text.words import content_words, words

_MIN_COUNT = 3


def train_neighbours(texts: Sequence[str], seed: int) -> KeyedVectors:
    # One worker, because several update the vectors in an order that changes from run to run.
    model = Word2Vec(sg=1, vector_size=100, min_count=_MIN_COUNT, workers=1, seed=seed)
    sentences = [content_words(text) for text in texts]
    model.build_vocab(sentences)
    if len(model.wv) > 1:
        # Small corpora need more passes before neighbours mean anything.
        epochs = min(20, max(3, 2_000_000 // model.corpus_total_words))
        model.train(sentences, total_examples=len(sentences), epochs=epochs)
    return model.wv


def make_variants(
    queries: Mapping[str, str], neighbours: KeyedVectors, count: int
) -> dict[str, list[str]]:
    """Up to `count` per query: each known word's nearest neighbour, then the next nearest."""
    variants = {}
    for query_id, text in queries.items():
        tokens = words(text)
        swaps = sorted(
            (closeness, at, other)
            for at, token in enumerate(tokens)
            if token in neighbours
            for closeness, (other, _) in enumerate(neighbours.most_similar(token, topn=2 * count))
            if other not in tokens
        )
        variants[query_id] = [
            " ".join([*tokens[:at], other, *tokens[at + 1 :]]) for _, at, other in swaps[:count]
        ]
    return variants
