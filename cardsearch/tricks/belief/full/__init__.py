"""Bounds on declarer's belief value in a full deal."""
