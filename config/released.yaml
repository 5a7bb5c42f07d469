# The paper's tables, Figure 2 and Figure 3 from its authors' own runs and predictions. It needs no
# encoder. To read a copy on disk, add `--config release=FOLDER` (the folder that holds data/).
name: released
release: https://github.com/guglielmof/25-TOIS-CFFGMPT/archive/bb4cfceaa87534667e16798e6b40afd37dda02fb.tar.gz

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
