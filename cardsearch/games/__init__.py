"""Small games on the `Game` protocol, explicit trees, other programs' games, and any of them as a position."""
