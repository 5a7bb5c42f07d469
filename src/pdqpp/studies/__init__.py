"""The companion studies: what they derive from a collection, and what they measure."""
