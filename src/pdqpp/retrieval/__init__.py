"""From text to ranked lists. Only `encoder` imports torch, and only `search` imports faiss."""
