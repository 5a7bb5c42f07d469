"""One module per table or family of tables. One that is added here is found by itself."""
