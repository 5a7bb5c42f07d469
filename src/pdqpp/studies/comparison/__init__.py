"""Which retriever suits which text? After Jobert's thesis."""
