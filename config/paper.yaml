# The whole experiment of the PDQPP paper, from raw text, with the forms and grids that made its
# tables. Read docs/reproducing.md first: it needs Robust04's licensed disks, and a GPU or a cluster.
name: paper
form: released

experiment:
  collections: [dl19, dl20, dl-hard, robust04]
  retrievers: [ance, contriever, tas-b, minilm-l12]
  predictors: [
    SD, n-sigma, Clarity, NQC, SMV, RSD, WIG, UEFClarity, UEFNQC, UEFSMV, UEFWIG, WRIG,
    DCNQC, DCSMV, DCWIG, RV, DenseQPP, BERTQPP-bi, BERTQPP-ce, PDQPP,
    PDD, R-PDQPP, Q-PDQPP, D-PDQPP,
  ]

evaluation:
  undefined: drop
  split_level: true

report:
  side_only: [PDD, R-PDQPP, Q-PDQPP, D-PDQPP]
  reproduction: true

collections:
  dl19: {train: msmarco-train}
  dl20: {train: msmarco-train}
  dl-hard: {train: msmarco-train}
  robust04: {train: msmarco-train}
  msmarco-train:
    ir_datasets: msmarco-passage/train/judged
    without: [dl19, dl20, dl-hard, robust04]
    depth: 10  # all that nDCG@10 and BERTQPP read

predictors:
  SD: &big {grid: {k: &hundreds [100, 200, 300, 400, 500, 600, 700, 800, 900, 1000]}}
  n-sigma: *big
  Clarity: *big
  NQC: *big
  SMV: *big
  UEFClarity: *big
  UEFNQC: *big
  UEFSMV: *big
  UEFWIG: *big
  WRIG: *big
  RSD: &small {grid: {k: &depths [5, 10, 50, 100, 250, 500]}}
  WIG: *small
  DCNQC: &both {grid: {k: [5, 10, 50, 100, 250, 500, 600, 700, 800, 900, 1000]}}
  DCSMV: *both
  DCWIG: *both
  RV: {grid: {k: [2, 3, 5, 10]}}
  DenseQPP:
    grid: {k: *hundreds, sigma: [0.25]}
    by_retriever:
      minilm-l12: {sigma: [0.01, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5]}
  PDQPP: &projected {grid: {h: *depths, l: *depths}}
  PDD: {grid: {h: *depths}}
  R-PDQPP: *projected
  D-PDQPP: *projected
  Q-PDQPP:
    grid: {h: *depths, l: *depths, sigma: [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0]}
