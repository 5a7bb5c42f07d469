# Generated from the code.
$defs:
  Bm25:
    additionalProperties: false
    properties:
      b: {default: 0.4, description: how much a document's length counts, maximum: 1, minimum: 0, type: number}
      k1: {default: 0.9, description: how slowly repeats of a term stop counting, minimum: 0, type: number}
      scoring: {const: bm25, description: Lucene's BM25, type: string}
      shortest_term: {default: 2, description: characters; bm25s drops single ones, minimum: 1, type: integer}
    title: Bm25
    type: object
  CatalogueCollection:
    additionalProperties: false
    properties:
      added:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: a file of documents that the robustness study adds
      depth:
        anyOf:
        - {le: 100000, minimum: 1, type: integer}
        - {type: 'null'}
        default: null
        description: overrides the general `depth`
      drop_self_hits:
        anyOf:
        - {type: boolean}
        - {type: 'null'}
        default: null
        description: drops a result whose id is its query's; by default, where it is the query itself
      encoding:
        default: utf-8-sig
        description: of TREC or delimited files of documents and queries
        enum: [utf-8-sig, latin-1, cp1252, utf-16]
        type: string
      grades:
        additionalProperties: {type: integer}
        default: {}
        description: 'renames grades, as in `{1: 4, -1: 0}`'
        type: object
      ir_datasets: {description: the id of a dataset, minLength: 1, type: string}
      query_field:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: the field to ask, where queries have several
      relevant_from: {default: 1, description: the lowest grade that binary metrics such as AP count,
        minimum: 1, type: integer}
      sample:
        anyOf:
        - {minimum: 1, type: integer}
        - {type: 'null'}
        default: null
        description: keeps this many queries, always the same ones
      shards:
        anyOf:
        - {le: 500, minimum: 1, type: integer}
        - {type: 'null'}
        default: null
        description: jobs per corpus; by default one per 250,000 documents
      train:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: the collection that BERTQPP trains on
      variants:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: a file of other wordings, with a query id on each line
      without:
        default: []
        description: collections whose queries to leave out, compared by text
        items: {minLength: 1, type: string}
        type: array
    title: CatalogueCollection
    type: object
  Comparison:
    additionalProperties: false
    properties: {}
    title: Comparison
    type: object
  ComputedPredictor:
    additionalProperties: false
    description: A computed predictor.
    properties:
      by_retriever:
        additionalProperties:
          additionalProperties:
            items: {}
            minItems: 1
            type: array
          type: object
        default: {}
        description: retriever → a grid for it alone
        type: object
      form:
        anyOf:
        - enum: [paper, released]
          type: string
        - {type: 'null'}
        default: null
        description: overrides the general `form`
      function:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: a built-in predictor or `module:function`, if not its name
      grid:
        additionalProperties:
          items: {}
          minItems: 1
          type: array
        default: {}
        description: parameter → values; the others keep their grids
        type: object
    title: ComputedPredictor
    type: object
  Decisions:
    additionalProperties: false
    properties:
      cheap: {default: minilm-l12, description: the retriever that routing sends queries from, minLength: 1,
        type: string}
      dear: {default: tas-b, description: the one that it sends them to; both must be selected, minLength: 1,
        type: string}
      predictors:
        default: [Fusion-CE, Fusion, PDQPP, SD]
        description: those of them that are selected abstain and route
        items: {minLength: 1, type: string}
        type: array
    title: Decisions
    type: object
  Delta:
    additionalProperties: false
    properties:
      added: {default: 0.05, description: δ for the loss to added documents, minimum: 0, type: number}
      shift: {default: 0.05, description: δ for the gap between collections, minimum: 0, type: number}
      variance: {default: 0.05, description: δ for the variance of per-query effectiveness, minimum: 0,
        type: number}
    title: Delta
    type: object
  DemoCollection:
    additionalProperties: false
    properties:
      added:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: a file of documents that the robustness study adds
      depth:
        anyOf:
        - {le: 100000, minimum: 1, type: integer}
        - {type: 'null'}
        default: null
        description: overrides the general `depth`
      drop_self_hits:
        anyOf:
        - {type: boolean}
        - {type: 'null'}
        default: null
        description: drops a result whose id is its query's; by default, where it is the query itself
      encoding:
        default: utf-8-sig
        description: of TREC or delimited files of documents and queries
        enum: [utf-8-sig, latin-1, cp1252, utf-16]
        type: string
      grades:
        additionalProperties: {type: integer}
        default: {}
        description: 'renames grades, as in `{1: 4, -1: 0}`'
        type: object
      relevant_from: {default: 1, description: the lowest grade that binary metrics such as AP count,
        minimum: 1, type: integer}
      sample:
        anyOf:
        - {minimum: 1, type: integer}
        - {type: 'null'}
        default: null
        description: keeps this many queries, always the same ones
      scipy_api: {$ref: '#/$defs/DemoSize'}
      shards:
        anyOf:
        - {le: 500, minimum: 1, type: integer}
        - {type: 'null'}
        default: null
        description: jobs per corpus; by default one per 250,000 documents
      train:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: the collection that BERTQPP trains on
      variants:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: a file of other wordings, with a query id on each line
      without:
        default: []
        description: collections whose queries to leave out, compared by text
        items: {minLength: 1, type: string}
        type: array
    title: DemoCollection
    type: object
  DemoSize:
    additionalProperties: false
    properties:
      docs: {default: 600, description: documents of the demo, minimum: 1, type: integer}
      queries: {default: 120, description: 'its queries, at most', minimum: 1, type: integer}
    title: DemoSize
    type: object
  Dense:
    additionalProperties: false
    description: A retriever with a model or vectors.
    properties:
      doc_ids:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: the id of each of its rows, one a line
      doc_length:
        anyOf:
        - {ge: 4, type: integer}
        - {type: 'null'}
        default: null
        description: the same for documents alone
      doc_prefix:
        anyOf:
        - {type: string}
        - {type: 'null'}
        default: null
        description: put before each document, likewise
      doc_vectors:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: a `.npy` matrix, an `IndexFlatIP` or Pyserini's folder
      max_length:
        anyOf:
        - {ge: 4, type: integer}
        - {type: 'null'}
        default: null
        description: tokens read; by default the model's limit
      model:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: a sentence-transformers model on the hub or in a folder
      normalize:
        anyOf:
        - {type: boolean}
        - {type: 'null'}
        default: null
        description: scales vectors to unit length, given ones too
      precision:
        default: float32
        description: of the model; vectors are stored in float32
        enum: [float32, float16, bfloat16]
        type: string
      query_ids:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: the id of each of its rows
      query_length:
        anyOf:
        - {ge: 4, type: integer}
        - {type: 'null'}
        default: null
        description: the same for queries alone
      query_model:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: another model for the queries
      query_prefix:
        anyOf:
        - {type: string}
        - {type: 'null'}
        default: null
        description: put before each query; by default the model's prompt
      query_revision:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: a commit of that model to pin
      query_vectors:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: the same for the queries, in place of a model
      revision:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: a commit of the hub to pin
      title_separator: {default: ' ', description: put between a document's title and its text, minLength: 1,
        type: string}
      trust_remote_code: {default: false, description: lets the model run its own code, type: boolean}
    title: Dense
    type: object
  Dirichlet:
    additionalProperties: false
    properties:
      mu: {default: 1000, description: the weight of the corpus in smoothing, exclusiveMinimum: 0, type: number}
      scoring: {const: dirichlet, description: query likelihood, type: string}
    title: Dirichlet
    type: object
  Evaluation:
    additionalProperties: false
    properties:
      alpha: {default: 0.05, description: of all tests and intervals, exclusiveMaximum: 1, exclusiveMinimum: 0,
        type: number}
      measures:
        default: [kendall, pearson, 1-smare]
        description: of a predictor's quality; there is also `tau-ap`
        items:
          enum: [kendall, pearson, 1-smare, tau-ap]
          type: string
        minItems: 1
        type: array
      metric: {default: nDCG@10, description: 'what is predicted, in ir_measures'' notation', minLength: 1,
        type: string}
      repetitions: {default: 30, description: of the two-fold split, maximum: 10000, minimum: 2, type: integer}
      split_level: {default: false, description: adds the published significance test beside the valid
          one, type: boolean}
      undefined:
        default: lowest
        description: ranks undefined predictions last, or leaves their queries out
        enum: [lowest, drop]
        type: string
    title: Evaluation
    type: object
  Experiment:
    additionalProperties: false
    properties:
      collections:
        description: the collections to search
        items: {minLength: 1, type: string}
        minItems: 1
        type: array
      predictors:
        description: the predictors that score each run
        items: {minLength: 1, type: string}
        minItems: 1
        type: array
      retrievers:
        description: the retrievers that search each of them
        items: {minLength: 1, type: string}
        minItems: 1
        type: array
    title: Experiment
    type: object
  FileCollection:
    additionalProperties: false
    description: A collection of files.
    properties:
      added:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: a file of documents that the robustness study adds
      depth:
        anyOf:
        - {le: 100000, minimum: 1, type: integer}
        - {type: 'null'}
        default: null
        description: overrides the general `depth`
      docs:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: a file or folder of documents, alone or in place of `path`'s
      drop_self_hits:
        anyOf:
        - {type: boolean}
        - {type: 'null'}
        default: null
        description: drops a result whose id is its query's; by default, where it is the query itself
      encoding:
        default: utf-8-sig
        description: of TREC or delimited files of documents and queries
        enum: [utf-8-sig, latin-1, cp1252, utf-16]
        type: string
      grades:
        additionalProperties: {type: integer}
        default: {}
        description: 'renames grades, as in `{1: 4, -1: 0}`'
        type: object
      path:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: a BEIR folder, gzipped or not
      qrels:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: a file of judgments, likewise
      queries:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: a file or folder of queries, likewise
      query_field:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: the field of the queries to ask, such as `description`
      relevant_from: {default: 1, description: the lowest grade that binary metrics such as AP count,
        minimum: 1, type: integer}
      sample:
        anyOf:
        - {minimum: 1, type: integer}
        - {type: 'null'}
        default: null
        description: keeps this many queries, always the same ones
      shards:
        anyOf:
        - {le: 500, minimum: 1, type: integer}
        - {type: 'null'}
        default: null
        description: jobs per corpus; by default one per 250,000 documents
      split: {default: test, description: picks `qrels/<split>.tsv` in that folder, minLength: 1, type: string}
      train:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: the collection that BERTQPP trains on
      variants:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: a file of other wordings, with a query id on each line
      without:
        default: []
        description: collections whose queries to leave out, compared by text
        items: {minLength: 1, type: string}
        type: array
    title: FileCollection
    type: object
  GivenPredictor:
    additionalProperties: false
    properties:
      file: {description: 'ready predictions; `{collection}` and `{retriever}` are filled in', minLength: 1,
        type: string}
    title: GivenPredictor
    type: object
  GivenRun:
    additionalProperties: false
    properties:
      distances: {default: false, description: its smaller values are better, type: boolean}
      run: {description: a run file, minLength: 1, type: string}
    title: GivenRun
    type: object
  Hybrid:
    additionalProperties: false
    properties:
      fuse:
        description: two or more retrievers, selected or not
        items: {minLength: 1, type: string}
        minItems: 2
        type: array
      rank_constant: {default: 60, description: k in the sum of 1 / (k + rank), minimum: 0, type: integer}
    title: Hybrid
    type: object
  MaxSim:
    additionalProperties: false
    properties:
      doc_length:
        anyOf:
        - {ge: 4, type: integer}
        - {type: 'null'}
        default: null
        description: the same for documents alone
      max_documents: {default: 30000, description: the largest corpus to accept; a passage takes about
          70 kB, minimum: 1, type: integer}
      max_length:
        anyOf:
        - {ge: 4, type: integer}
        - {type: 'null'}
        default: null
        description: tokens read; by default the model's limit
      model: {description: a ColBERT on the hub or in a folder, minLength: 1, type: string}
      precision:
        default: float32
        description: of the model; vectors are stored in float32
        enum: [float32, float16, bfloat16]
        type: string
      query_length:
        anyOf:
        - {ge: 4, type: integer}
        - {type: 'null'}
        default: null
        description: the same for queries alone
      revision:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: a commit of the hub to pin
      scoring: {const: maxsim, description: exact late interaction, type: string}
      trust_remote_code: {default: false, description: lets the model run its own code, type: boolean}
    title: MaxSim
    type: object
  QuestionCollection:
    additionalProperties: false
    properties:
      added:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: a file of documents that the robustness study adds
      depth:
        anyOf:
        - {le: 100000, minimum: 1, type: integer}
        - {type: 'null'}
        default: null
        description: overrides the general `depth`
      drop_self_hits:
        anyOf:
        - {type: boolean}
        - {type: 'null'}
        default: null
        description: drops a result whose id is its query's; by default, where it is the query itself
      encoding:
        default: utf-8-sig
        description: of TREC or delimited files of documents and queries
        enum: [utf-8-sig, latin-1, cp1252, utf-16]
        type: string
      grades:
        additionalProperties: {type: integer}
        default: {}
        description: 'renames grades, as in `{1: 4, -1: 0}`'
        type: object
      qa_file: {description: 'a question-answering set, whose passages become the corpus', minLength: 1,
        type: string}
      qa_sample:
        anyOf:
        - {minimum: 1, type: integer}
        - {type: 'null'}
        default: null
        description: keeps this many questions, and only their passages
      relevant_from: {default: 1, description: the lowest grade that binary metrics such as AP count,
        minimum: 1, type: integer}
      sample:
        anyOf:
        - {minimum: 1, type: integer}
        - {type: 'null'}
        default: null
        description: keeps this many queries, always the same ones
      shards:
        anyOf:
        - {le: 500, minimum: 1, type: integer}
        - {type: 'null'}
        default: null
        description: jobs per corpus; by default one per 250,000 documents
      train:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: the collection that BERTQPP trains on
      variants:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: a file of other wordings, with a query id on each line
      without:
        default: []
        description: collections whose queries to leave out, compared by text
        items: {minLength: 1, type: string}
        type: array
    title: QuestionCollection
    type: object
  Report:
    additionalProperties: false
    properties:
      reproduction: {default: false, description: sets each value beside the published one, type: boolean}
      side_only:
        default: []
        description: predictors of a side table to keep out of the main tables
        items: {minLength: 1, type: string}
        type: array
      side_tables:
        additionalProperties:
          items: {minLength: 1, type: string}
          type: array
        default: {}
        description: name → predictors to test among themselves; the presets are Tables 6 and 7
        propertyNames: {minLength: 1}
        type: object
    title: Report
    type: object
  Reranker:
    additionalProperties: false
    properties:
      max_length: {default: 256, description: tokens of the query and a result together, minimum: 4, type: integer}
      model: {default: cross-encoder/ms-marco-MiniLM-L6-v2, description: the cross-encoder of Fusion-CE,
        minLength: 1, type: string}
    title: Reranker
    type: object
  Robustness:
    additionalProperties: false
    properties:
      delta:
        $ref: '#/$defs/Delta'
        default: {added: 0.05, shift: 0.05, variance: 0.05}
      predictors:
        default: [SD, NQC, WIG, Clarity, top-score, top-gap, PDQPP, Fusion]
        description: those that may notice the harm
        items: {minLength: 1, type: string}
        minItems: 1
        type: array
      reference:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: the collection to measure gaps from; by default the first
      settings:
        additionalProperties: {additionalProperties: true, type: object}
        default: {}
        description: predictor → parameter → value; nothing is tuned
        type: object
      stuffing:
        $ref: '#/$defs/Stuffing'
        default: {documents: 3, filler: 40, repeats: 3, share: 0.5}
    title: Robustness
    type: object
  Stuffing:
    additionalProperties: false
    properties:
      documents: {default: 3, description: for each of those queries, maximum: 1000, minimum: 1, type: integer}
      filler: {default: 40, description: random words of the corpus that follow them, maximum: 10000,
        minimum: 0, type: integer}
      repeats: {default: 3, description: of the query's words in each document, maximum: 1000, minimum: 1,
        type: integer}
      share: {default: 0.5, description: 'of the queries to attack, where no file is `added`', exclusiveMinimum: 0,
        maximum: 1, type: number}
    title: Stuffing
    type: object
  Training:
    additionalProperties: false
    properties:
      batch_size: {default: 8, description: queries in each step, minimum: 1, type: integer}
      epochs: {default: 1, description: passes over the training queries, minimum: 1, type: integer}
      learning_rate: {default: 2.0e-05, description: of AdamW, exclusiveMinimum: 0, type: number}
      max_length: {default: 512, description: tokens read, minimum: 4, type: integer}
      model: {default: google-bert/bert-base-uncased, description: the model that BERTQPP starts from,
        minLength: 1, type: string}
    title: Training
    type: object
  Variations:
    additionalProperties: false
    properties:
      count: {default: 50, description: 'reductions of each query, shared equally among the lengths',
        maximum: 1000, minimum: 1, type: integer}
      metric: {default: AP, description: what is predicted, minLength: 1, type: string}
      predictors:
        default: [QL, TL, CL, AQL, SIDF, AIDF, MIDF, SDIDF, AICTF, SCS, QS, SSCQ, ASCQ, MSCQ, WIG, WEG,
          NQC, Clarity, PDQPP, Fusion]
        description: the paper's CS is Clarity
        items: {minLength: 1, type: string}
        minItems: 1
        type: array
      settings:
        additionalProperties: {additionalProperties: true, type: object}
        default: {}
        description: predictor → parameter → value; nothing is tuned
        type: object
      shortest: {default: 3, description: terms in the shortest reduction, minimum: 1, type: integer}
    title: Variations
    type: object
additionalProperties: false
properties:
  batch_tokens:
    anyOf:
    - {minimum: 1, type: integer}
    - {type: 'null'}
    default: null
    description: by default 1,024 on a CPU and 65,536 on a GPU
  cache: {default: resources, description: 'the folder of corpora, vectors and searches; studies share
      it', minLength: 1, type: string}
  collections:
    additionalProperties:
      anyOf:
      - {$ref: '#/$defs/FileCollection'}
      - {$ref: '#/$defs/CatalogueCollection'}
      - {$ref: '#/$defs/QuestionCollection'}
      - {$ref: '#/$defs/DemoCollection'}
    default: {}
    description: name → collection
    propertyNames: {minLength: 1}
    type: object
  comparison:
    $ref: '#/$defs/Comparison'
    default: {}
  decisions:
    $ref: '#/$defs/Decisions'
    default:
      cheap: minilm-l12
      dear: tas-b
      predictors: [Fusion-CE, Fusion, PDQPP, SD]
  depth: {default: 1000, description: results per query; a given run is cut to it, maximum: 100000, minimum: 1,
    type: integer}
  device:
    default: auto
    description: '`cuda` also asks a cluster for GPUs'
    enum: [auto, cpu, cuda]
    type: string
  evaluation:
    $ref: '#/$defs/Evaluation'
    default:
      alpha: 0.05
      measures: [kendall, pearson, 1-smare]
      metric: nDCG@10
      repetitions: 30
      split_level: false
      undefined: lowest
  experiment: {$ref: '#/$defs/Experiment'}
  form:
    default: paper
    description: '`released` follows the PDQPP authors'' code'
    enum: [paper, released]
    type: string
  name: {default: demo, description: the folder under `results/`, minLength: 1, type: string}
  predictors:
    additionalProperties:
      anyOf:
      - {$ref: '#/$defs/ComputedPredictor'}
      - {$ref: '#/$defs/GivenPredictor'}
    default: {}
    description: name → predictor
    type: object
  release:
    anyOf:
    - {minLength: 1, type: string}
    - {type: 'null'}
    default: null
    description: a folder or archive address of the authors' release, read in place of retrieving
  report:
    $ref: '#/$defs/Report'
    default:
      reproduction: false
      side_only: []
      side_tables: {}
  reranker:
    $ref: '#/$defs/Reranker'
    default: {max_length: 256, model: cross-encoder/ms-marco-MiniLM-L6-v2}
  retrievers:
    additionalProperties:
      anyOf:
      - {$ref: '#/$defs/Dense'}
      - {$ref: '#/$defs/GivenRun'}
      - {$ref: '#/$defs/Hybrid'}
      - {$ref: '#/$defs/Bm25'}
      - {$ref: '#/$defs/Dirichlet'}
      - {$ref: '#/$defs/MaxSim'}
    default: {}
    description: name → retriever
    propertyNames: {minLength: 1}
    type: object
  robustness:
    $ref: '#/$defs/Robustness'
    default:
      delta: {added: 0.05, shift: 0.05, variance: 0.05}
      predictors: [SD, NQC, WIG, Clarity, top-score, top-gap, PDQPP, Fusion]
      reference: null
      settings: {}
      stuffing: {documents: 3, filler: 40, repeats: 3, share: 0.5}
  seed: {default: 12345, description: of the splits and of every random draw, exclusiveMaximum: 4294967296,
    minimum: 0, type: integer}
  sweeps:
    additionalProperties:
      additionalProperties:
        items: {}
        type: array
      type: object
    default: {}
    description: predictor → parameter → values to draw; `[]` means the tuning grid's
    type: object
  training:
    $ref: '#/$defs/Training'
    default: {batch_size: 8, epochs: 1, learning_rate: 2.0e-05, max_length: 512, model: google-bert/bert-base-uncased}
  variants: {default: 10, description: 'wordings generated for each query, for WRIG', maximum: 1000, minimum: 1,
    type: integer}
  variations:
    $ref: '#/$defs/Variations'
    default:
      count: 50
      metric: AP
      predictors: [QL, TL, CL, AQL, SIDF, AIDF, MIDF, SDIDF, AICTF, SCS, QS, SSCQ, ASCQ, MSCQ, WIG, WEG,
        NQC, Clarity, PDQPP, Fusion]
      settings: {}
      shortest: 3
title: Config
type: object
