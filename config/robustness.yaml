# The three definitions of Liu et al. 2025. The tutorial names no data and no δ, so these are ours.
#   pdqpp run robustness --cores 8 --configfile config/robustness.yaml
name: robustness

experiment:
  collections: [scifact, cranfield]
  retrievers: [bm25, minilm-l12]
  predictors: [SD, NQC, WIG, top-score, top-gap, PDQPP]  # the main study's

robustness:
  reference: scifact  # the out-of-distribution gap is measured from it
  delta: {variance: 0.05, shift: 0.05, added: 0.05}
