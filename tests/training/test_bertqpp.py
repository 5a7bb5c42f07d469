import numpy as np
import pytest
import torch
from sentence_transformers import SentenceTransformer

from pdqpp.training.bertqpp import PairScorer


@pytest.mark.parametrize("kind", ["bi_encoder", "cross_encoder"])
def test_bertqpp_learns_and_follows_its_formula(tiny_model, tmp_path, kind):
    import transformers

    torch.manual_seed(0)
    examples = [("bab", "dof kik", 0.9), ("lub", "rag", 0.2)]
    scorer = PairScorer(kind, str(tiny_model), 32)
    scorer.fit(examples * 4, epochs=60, batch_size=8, learning_rate=0.01)
    scorer.save(tmp_path)
    found = [PairScorer.load(kind, tmp_path)(query, doc) for query, doc, _ in examples]
    assert found == pytest.approx([0.9, 0.2], abs=0.1)
    if kind == "bi_encoder":
        query, doc = SentenceTransformer(str(tmp_path)).encode(
            ["bab", "dof kik"], normalize_embeddings=True
        )
        expected = query @ doc
    else:
        model = transformers.AutoModelForSequenceClassification.from_pretrained(tmp_path)
        logit = model(**scorer.tokenizer(["bab"], ["dof kik"], return_tensors="pt")).logits.item()
        expected = 1 / (1 + np.exp(-logit))
    assert found[0] == pytest.approx(expected, abs=1e-5)
