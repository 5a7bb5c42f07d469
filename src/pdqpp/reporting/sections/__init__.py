"""The companion studies' parts of the report."""
