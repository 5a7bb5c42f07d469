"""Models that supervised predictors need."""
