"""From runs and predictions to numbers that can be compared."""
