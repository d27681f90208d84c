"""Stated preferences: a utility function that fits them, or the axioms that they break."""
