"""Predictors that were trained on other queries. `pdqpp.training` makes their models."""

from collections.abc import Callable, Sequence

from pdqpp.predictors.declaration import declare

PairModel = Callable[[str, str], float]
_BERTQPP = "Arabzadeh et al. 2021"


@declare("BERTQPP-bi", _BERTQPP)
def bertqpp_bi(text: str, doc_texts: Sequence[str], bi_encoder: PairModel) -> float:
    """Cosine of the query and the top result, trained to equal the effectiveness."""
    return bi_encoder(text, doc_texts[0])


@declare("BERTQPP-ce", _BERTQPP)
def bertqpp_ce(text: str, doc_texts: Sequence[str], cross_encoder: PairModel) -> float:
    """A cross-encoder's output for the query and the top result, trained the same way."""
    return cross_encoder(text, doc_texts[0])
