"""Test collections: where they come from, and the form in which later stages read them."""
