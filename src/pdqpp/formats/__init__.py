"""Readers for the files that users bring. The command and the workflow share them."""
