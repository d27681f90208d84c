"""Compiled search. It takes and returns integers and arrays, and trusts its callers to check them."""
