"""One module per figure. One that is added here is found by itself."""
