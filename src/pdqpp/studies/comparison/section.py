"""Accuracy and linguistic profiles, as in Jobert's thesis."""

from pdqpp.reporting.exhibits import table
from pdqpp.reporting.section import Findings, keyed
from pdqpp.reporting.table import Entry, Table, number
from pdqpp.studies.comparison.figure import FEATURE_LABELS
from pdqpp.studies.comparison.plan import Setup

TITLE = "Which retriever suits which text?"
_ACCURACIES = ("top-1", "top-5", "top-10", "strict-5", "strict-10")


def notes(findings: Findings[Setup]) -> list[str]:
    return [
        "Collections differ in size and in how their questions were written, as well as in their "
        "language, so the figure shows association and no cause.",
        "In a pooled question-answering set, identical passages are one document. Jobert's thesis "
        "counts 5,928 SQuAD passages where there are 1,204, so its figures are not directly "
        "comparable with these.",
    ]


@table("comparison-accuracy")
def accuracy(findings: Findings[Setup]) -> Table:
    setup, rows = findings.setup, findings.data["comparison"].query("subject == 'run'")
    found = keyed(rows, ["collection", "retriever", "measure"])
    best = rows.groupby(["collection", "measure"])["value"].max().to_dict()
    rivals = rows["retriever"].nunique() > 1
    body = []
    for collection, retriever in setup.pairs:
        own = [found[collection, retriever, measure] for measure in _ACCURACIES]
        time = found.get((collection, retriever, "ms-per-query"))
        body.append(
            [
                *map(Entry, [collection, retriever, f"{own[0]['n']:,}"]),
                *(
                    Entry(
                        number(row["value"]),
                        rivals and row["value"] == best[collection, row["measure"]],
                    )
                    for row in own
                ),
                Entry(number(time["value"], 2) if time else "n/a"),
            ]
        )
    caption = (
        "The share of queries with a relevant passage in the top k, and with all their relevant "
        "passages there (strict). Bold is best. Time covers encoding a batch of queries and "
        "finding their top 10, on the machine that ran the study; n/a: the results or vectors "
        "were given. The CSV has Wilson intervals."
    )
    header = ["Collection", "Retriever", "Queries", *map(str.capitalize, _ACCURACIES), "ms/query"]
    return Table(caption, header, body, rows, text_columns=(0, 1))


@table("comparison-profile")
def profile(findings: Findings[Setup]) -> Table:
    rows = findings.data["comparison"].query("subject != 'run'")
    found = keyed(rows, ["collection", "subject", "measure"])
    body = []
    for key in dict.fromkeys(key[:2] for key in found):
        values = [
            number(found[*key, feature]["value"], 3 if feature.startswith("ttr") else 1)
            for feature in FEATURE_LABELS
        ]
        body.append(list(map(Entry, [*key, f"{found[*key, 'length']['n']:,}", *values])))
    caption = (
        "Length is words per text, and MLU words per sentence. Flesch is reading ease, with "
        "syllables estimated from spelling. TTR, distinct words over all words, falls as a set "
        "grows; TTR-200 is its expected value in 200 words drawn at random, and does not. "
        "A dash means too few words."
    )
    header = ["Collection", "Texts", "Number", *FEATURE_LABELS.values()]
    return Table(caption, header, body, rows, text_columns=(0, 1))
