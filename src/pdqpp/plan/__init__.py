"""From a config to the files that the workflow must make. Nothing here computes a result."""
