"""How a search is kept from running, or recursing, for ever."""

from cardsearch.core.errors import CardsearchError

MOST_NODES = 1_000_000
PATIENCE = 20
"""Seconds for a search with neither a cutoff nor a time limit: a slow game takes minutes to reach `MOST_NODES`."""
LONGEST_LINE = 300
"""In moves, chance's included. Each takes two of the thousand frames that Python allows."""
LARGEST_TABLE = 500_000


class TooLargeError(CardsearchError):
    """The game is too large or too deep for the search that was asked for."""
