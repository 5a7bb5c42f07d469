# Scells et al. 2018: reductions of the titles of CLEF 2017 TAR, searched by query likelihood.
#   pdqpp run variations --cores 8 --configfile config/variations.yaml
name: variations

experiment:
  collections: [clef-tar]
  retrievers: [ql]
  predictors: [TL, SDIDF, SSCQ, WIG, WEG, NQC, Clarity]  # the main study's, on the titles alone

evaluation:
  metric: AP
  measures: [pearson, kendall, tau-ap]

# Get the topics and qrels from the track, and the judged citations from PubMed.
collections:
  clef-tar:
    queries: data/clef-tar/topics      # the track's folder of topic files
    qrels: data/clef-tar/qrels.txt
    docs: data/clef-tar/corpus.jsonl   # _id (the PMID), title and text
