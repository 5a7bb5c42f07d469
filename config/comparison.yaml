# Jobert's thesis: four retrievers on five question-answering sets.
#   pdqpp run comparison --cores 8 --configfile config/comparison.yaml
name: comparison

experiment:
  collections: [squad2, coqa, hotpotqa, obliqa]
  retrievers: [bm25, dpr, contriever-unsupervised, colbert]
  predictors: [SD, NQC, top-score, top-gap, PDQPP]  # the main study's

depth: 100

# Each file is as its makers publish it.
collections:
  squad2: {qa_file: data/squad/dev-v2.0.json}
  coqa: {qa_file: data/coqa/coqa-dev-v1.0.json}
  hotpotqa: {qa_file: data/hotpotqa/hotpot_dev_distractor_v1.json, qa_sample: 2500}
  obliqa: {qa_file: data/obliqa/ObliQA_test.json}
  # A million passages: select it without colbert, as the thesis does, or give it a `qa_sample`.
  msmarco-qna: {qa_file: data/msmarco/dev_v2.1.json.gz}
