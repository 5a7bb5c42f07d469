"""One module for each kind of retriever. A module that is added here is found by itself."""
