import numpy as np

from pdqpp.text.variants import make_variants, train_neighbours


def test_made_variants_swap_one_word_for_a_neighbour():
    rng = np.random.default_rng(0)
    topics = [[f"{topic}{at}" for at in range(12)] for topic in ("sea", "sky")]
    texts = [" ".join(rng.choice(topics[at % 2], 8)) for at in range(600)]
    made = [
        make_variants({"q": "the Sea1 sky2?", "r": "unseen"}, train_neighbours(texts, 1), 4)
        for _ in "ab"
    ]
    assert made[0] == made[1] and made[0]["r"] == [] and len(set(made[0]["q"])) == 4
    for variant in made[0]["q"]:
        _, first, second = variant.split()
        assert (first[:3], second[:3]) == ("sea", "sky") and (first == "sea1") != (second == "sky2")
