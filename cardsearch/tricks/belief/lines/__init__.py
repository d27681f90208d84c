"""A line of play for declarer: one strategy, and the chance that it is proved to have."""
