"""Turning predictions into expected effectiveness, intervals and percentiles."""
