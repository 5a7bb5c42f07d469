"""Sizes past which input is refused. Each lies well above real use."""

LINE_LENGTH = 16_000_000  # characters in a line of a corpus or query file
ROW_LENGTH = 10_000  # characters in a line of a run, qrels or predictions file
DEPTH = 100_000  # results for one query
GRID_SIZE = 20_000  # settings of one predictor
