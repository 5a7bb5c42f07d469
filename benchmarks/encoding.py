"""Against `SentenceTransformer.encode` with its defaults, on the same cores or GPU."""

from functools import partial

import numpy as np
from sentence_transformers import SentenceTransformer

from benchmarks.timing import measure, real_texts, show
from pdqpp.pipeline.config import presets
from pdqpp.retrieval.encoder import Encoder
from pdqpp.retrieval.models import fetch_model
from pdqpp.retrieval.settings import EncoderSettings

for name in ("minilm-l12", "tas-b"):
    folder = fetch_model(presets()["retrievers"][name]["model"]).folder
    encoder, model = Encoder(folder, EncoderSettings()), SentenceTransformer(folder)
    for collection, kind, count in (("dl19-pool", "short", 512), ("scifact", "long", 128)):
        texts = real_texts(collection, count if encoder.on_cpu else 40 * count)
        encoder.encode(texts[:8]), model.encode(texts[:8])
        ours, peer = measure(partial(encoder.encode, texts)), measure(partial(model.encode, texts))
        gap = np.abs(ours.result - peer.result).max()
        show(f"{name}, {len(texts)} {kind} texts", ours, peer, f"vectors differ by {gap:.0e}")
        if not encoder.on_cpu:
            half = Encoder(folder, EncoderSettings(precision="float16"))
            halved = SentenceTransformer(folder).half()
            show(
                "  both in float16", *(measure(partial(m.encode, texts), 2) for m in (half, halved))
            )
