# Three small public collections, which ir_datasets downloads. Under an hour on two cores.
name: laptop

experiment:
  collections: [cranfield, scifact, vaswani]
  retrievers: [minilm-l12, tas-b]
