"""Exact belief values of endings, or proved bounds on them."""
