"""The workflow's logic: from a config to typed jobs, and which of those must run."""
