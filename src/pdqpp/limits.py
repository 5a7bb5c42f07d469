"""Sizes past which input is refused. Each lies well above real use."""

LINE_LENGTH = 16_000_000  # characters in a line of a corpus or query file
JSON_LENGTH = 8_000_000_000  # characters in a question-answering set, which may be one line
ROW_LENGTH = 10_000  # characters in a line of a run, qrels or predictions file
DEPTH = 100_000  # results for one query
GRID_SIZE = 20_000  # settings of one predictor
