# The demo and the presets. Your own config is laid over them: it needs only what differs.
# Lists select and are replaced whole; mappings define and are merged. keys.md lists every key.

experiment:
  collections: [demo]
  retrievers: [minilm-l12, tas-b]
  predictors: [
    SD, n-sigma, Clarity, NQC, SMV, RSD, WIG, UEFClarity, UEFNQC, UEFSMV, UEFWIG, WRIG,
    top-score, top-gap, DCNQC, DCSMV, DCWIG, RV, DM, DenseQPP,
    PDD, R-PDQPP, Q-PDQPP, D-PDQPP, PDQPP, pairRatio, A-pairRatio, Fusion,
  ]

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
