"""Against `MultiVectorEncoder.encode_document` with its defaults, on the same cores or GPU."""

from functools import partial

from sentence_transformers import MultiVectorEncoder

from benchmarks.timing import measure, real_texts, show
from pdqpp.pipeline.config import presets
from pdqpp.retrieval.models import fetch_model
from pdqpp.retrieval.settings import EncoderSettings
from pdqpp.retrieval.token_encoder import TokenEncoder

folder = fetch_model(presets()["retrievers"]["colbert"]["model"]).folder
ours, peer = (
    TokenEncoder(folder, EncoderSettings()).encode,
    MultiVectorEncoder(folder).encode_document,
)
texts = real_texts("dl19-pool", 128)
ours(texts[:4]), peer(texts[:4])
times = [measure(partial(encode, texts)) for encode in (ours, peer)]
pairs = zip(times[0].result.texts(), times[1].result, strict=True)
gap = max(abs(one - other.cpu().numpy()).max() for one, other in pairs)
show(f"colbert, {len(texts)} short texts", *times, f"vectors differ by {gap:.0e}")
