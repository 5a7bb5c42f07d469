# The defaults, which run the demo. Your own config is laid over them: it needs only what differs.
# Lists select and are replaced whole; mappings define and are merged. See README.md in this folder.

name: demo  # results go to results/<name>/

experiment:
  collections: [demo]
  retrievers: [minilm-l12, tas-b]
  predictors: [
    SD, n-sigma, Clarity, NQC, SMV, RSD, WIG, UEFClarity, UEFNQC, UEFSMV, UEFWIG, WRIG,
    top-score, top-gap, DCNQC, DCSMV, DCWIG, RV, DM, DenseQPP,
    PDD, R-PDQPP, Q-PDQPP, D-PDQPP, PDQPP, pairRatio, A-pairRatio, Fusion,
  ]

depth: 1000      # results per query
seed: 12345      # of the splits, and of every random draw
form: paper      # `released` follows the PDQPP authors' code where it departs from their text
variants: 10     # wordings made for each query, where WRIG gets none from a file
device: auto     # `cuda` also asks a cluster for GPUs; `cpu` leaves a GPU alone
cache: resources # corpora, vectors and searches; put it on scratch storage for large corpora

evaluation:
  metric: nDCG@10  # what is predicted, in ir_measures' notation
  measures: [kendall, pearson, 1-smare]
  repetitions: 30
  alpha: 0.05
  undefined: lowest   # `drop` leaves such queries out, so predictors see different queries
  split_level: false  # true adds the published significance test, which is not valid for new queries

# Values to draw a parameter's effect at. [] means those of the tuning grid.
sweeps:
  PDQPP: {k: [1, 2, 3, 4, 5, 6, 8, 10, 15, 20], h: [], l: []}
  Q-PDQPP: {sigma: []}
  DenseQPP: {sigma: []}

report:
  # Each is made when all of its predictors are selected.
  side_tables:
    ablation: [SD, PDD, PDQPP]
    pivots: [R-PDQPP, Q-PDQPP, D-PDQPP, PDQPP]
  side_only: []        # predictors to keep out of the main tables and their test
  reproduction: false  # true sets each value beside the published one

# What the report weighs: abstaining, routing, and tuning on another collection.
decisions:
  predictors: [Fusion-CE, Fusion, PDQPP, SD]  # those of them that are selected
  cheap: minilm-l12  # routing is drawn when both retrievers are selected
  dear: tas-b

# For Fusion-CE. It reads 20 results a query.
reranker:
  model: cross-encoder/ms-marco-MiniLM-L6-v2
  max_length: 256  # tokens of the query and a result together

# For BERTQPP, on the collection that another names as its `train`.
training:
  model: google-bert/bert-base-uncased
  epochs: 1
  batch_size: 8
  learning_rate: 2.0e-5
  max_length: 512

# The companion studies, which run only as targets of their own. See docs/studies.md.
variations:
  predictors: [
    QL, TL, CL, AQL, SIDF, AIDF, MIDF, SDIDF, AICTF, SCS, QS, SSCQ, ASCQ, MSCQ,
    WIG, WEG, NQC, Clarity, PDQPP, Fusion,
  ]
  settings: {}  # such as {NQC: {k: 10}}; nothing is tuned, so the rest keep their defaults
  metric: AP
  count: 50     # reductions of each query, unless its collection has a file of `variants`
  shortest: 3   # terms in a reduction

robustness:
  predictors: [SD, NQC, WIG, Clarity, top-score, top-gap, PDQPP, Fusion]
  settings: {}
  delta: {variance: 0.05, shift: 0.05, added: 0.05}
  # Used where a collection names no file of `added` documents.
  stuffing: {share: 0.5, documents: 3, repeats: 3, filler: 40}

predictors: {}

collections:
  demo:
    scipy_api: {docs: 600, queries: 120}
  dl19:
    ir_datasets: msmarco-passage/trec-dl-2019/judged
    relevant_from: 2
  dl20:
    ir_datasets: msmarco-passage/trec-dl-2020/judged
    relevant_from: 2
  dl-hard:
    ir_datasets: msmarco-passage/trec-dl-hard
    relevant_from: 2
  robust04:
    ir_datasets: disks45/nocr/trec-robust-2004
    query_field: title
  cranfield:
    ir_datasets: cranfield
    # In Cleverdon's codes 1 is the best; ir_datasets passes them on as if 4 were.
    grades: {"1": 4, "2": 3, "3": 2, "4": 1, "-1": 0}
  scifact:
    ir_datasets: beir/scifact/test
  vaswani:
    ir_datasets: vaswani

retrievers:
  ance:
    model: sentence-transformers/msmarco-roberta-base-ance-firstp
    normalize: false
  contriever:
    model: facebook/contriever-msmarco
  tas-b:
    model: sentence-transformers/msmarco-distilbert-base-tas-b
    normalize: false
  minilm-l12:
    model: sentence-transformers/all-MiniLM-L12-v2
  contriever-unsupervised:
    model: facebook/contriever
  dpr:
    model: sentence-transformers/facebook-dpr-ctx_encoder-single-nq-base
    query_model: sentence-transformers/facebook-dpr-question_encoder-single-nq-base
    normalize: false
    title_separator: " [SEP] "
    max_length: 256
  colbert:
    scoring: maxsim
    model: colbert-ir/colbertv2.0
    doc_length: 180
  bm25:
    scoring: bm25
    k1: 0.9
    b: 0.4
  ql:
    scoring: dirichlet
    mu: 1000
