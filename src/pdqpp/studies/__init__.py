"""The companion studies. Each package here has its plan, its arithmetic and its section."""
