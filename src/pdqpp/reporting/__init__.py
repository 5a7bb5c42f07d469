"""Tables, figures and the report. They show the numbers under `data/` and test nothing."""
