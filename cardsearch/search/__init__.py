"""Plain search algorithms on any `Game`."""
