"""What there is to say about a line of play: its plan, and the kinds of layout in which it works."""
