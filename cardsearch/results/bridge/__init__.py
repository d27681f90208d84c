"""The results on bridge and whist, and the words for a position, its evidence and its plans."""
