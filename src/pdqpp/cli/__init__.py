"""The `pdqpp` command."""
