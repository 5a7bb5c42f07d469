$schema: https://json-schema.org/draft/2020-12/schema
description: The config of a pdqpp study. config/README.md explains each key.
type: object
additionalProperties: false
properties:
  name: &name
    type: string
    pattern: '^[A-Za-z0-9][A-Za-z0-9._-]{0,79}$(?!\n)'
    description: up to 80 letters, digits, dots, hyphens and underscores
  experiment:
    type: object
    additionalProperties: false
    properties:
      collections: &selection {type: array, minItems: 1, items: &text {type: string, minLength: 1}}
      retrievers: *selection
      predictors: *selection
  depth: &depth {type: integer, minimum: 1, maximum: 100000}
  seed: {type: integer, minimum: 0, maximum: 4294967295}
  form: &form {enum: [paper, released]}
  variants: {type: integer, minimum: 1, maximum: 1000}
  device: {enum: [auto, cpu, cuda]}
  batch_tokens: &count {type: integer, minimum: 1}
  cache: *text
  release: *text
  evaluation:
    type: object
    additionalProperties: false
    properties:
      metric: *text
      measures:
        type: array
        minItems: 1
        uniqueItems: true
        items: {enum: [kendall, pearson, 1-smare, tau-ap]}
      repetitions: {type: integer, minimum: 2, maximum: 10000}
      alpha: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}
      undefined: {enum: [lowest, drop]}
      split_level: &switch {type: boolean}
  sweeps:
    type: object
    additionalProperties: {type: object, additionalProperties: {type: array}}
  report:
    type: object
    additionalProperties: false
    properties:
      side_tables:
        type: object
        propertyNames: *name
        additionalProperties: &names {type: array, items: *text}
      side_only: *names
      reproduction: *switch
  training:
    type: object
    additionalProperties: false
    properties:
      model: *text
      epochs: *count
      batch_size: *count
      learning_rate: {type: number, exclusiveMinimum: 0}
      max_length: &length {type: integer, minimum: 4}
  decisions:
    type: object
    additionalProperties: false
    properties: {predictors: *names, cheap: *text, dear: *text}
  reranker:
    type: object
    additionalProperties: false
    properties: {model: *text, max_length: *length}
  variations:
    type: object
    additionalProperties: false
    properties:
      predictors: *selection
      settings: &settings {type: object, additionalProperties: {type: object}}
      metric: *text
      count: {type: integer, minimum: 1, maximum: 1000}
      shortest: *count
  robustness:
    type: object
    additionalProperties: false
    properties:
      predictors: *selection
      settings: *settings
      reference: *text
      delta:
        type: object
        additionalProperties: false
        properties: {variance: &delta {type: number, minimum: 0}, shift: *delta, added: *delta}
      stuffing:
        type: object
        additionalProperties: false
        properties:
          share: {type: number, exclusiveMinimum: 0, maximum: 1}
          documents: &few {type: integer, minimum: 1, maximum: 1000}
          repeats: *few
          filler: {type: integer, minimum: 0, maximum: 10000}
  predictors:
    type: object
    additionalProperties:
      type: object
      additionalProperties: false
      properties:
        function: *text
        file: *text
        form: *form
        grid: &grid {type: object, additionalProperties: {type: array, minItems: 1}}
        by_retriever: {type: object, additionalProperties: *grid}
  collections:
    type: object
    propertyNames: *name
    additionalProperties:
      type: object
      additionalProperties: false
      properties:
        path: *text
        split: *text
        docs: *text
        queries: *text
        qrels: *text
        encoding: {enum: [utf-8-sig, latin-1, cp1252, utf-16]}
        ir_datasets: *text
        query_field: *text
        qa_file: *text
        qa_sample: *count
        scipy_api:
          type: object
          additionalProperties: false
          properties: {docs: *count, queries: *count}
        relevant_from: *count
        grades: {type: object, additionalProperties: {type: integer}}
        drop_self_hits: *switch
        depth: *depth
        shards: {type: integer, minimum: 1, maximum: 500}
        sample: *count
        variants: *text
        added: *text
        train: *text
        without: *names
  retrievers:
    type: object
    propertyNames: *name
    additionalProperties:
      type: object
      additionalProperties: false
      properties:
        model: *text
        revision: *text
        query_model: *text
        query_revision: *text
        query_prefix: {type: string}
        doc_prefix: {type: string}
        max_length: *length
        query_length: *length
        doc_length: *length
        precision: {enum: [float32, float16, bfloat16]}
        normalize: *switch
        trust_remote_code: *switch
        title_separator: *text
        scoring: {enum: [bm25, dirichlet, maxsim]}
        k1: {type: number, minimum: 0}
        b: {type: number, minimum: 0, maximum: 1}
        shortest_term: *count
        mu: {type: number, exclusiveMinimum: 0}
        max_documents: *count
        run: *text
        distances: *switch
        doc_vectors: *text
        doc_ids: *text
        query_vectors: *text
        query_ids: *text
