"""One module per figure. Each function returns a `Drawing`."""
