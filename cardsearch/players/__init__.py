"""Players for any game, and matches between them. Only the player that peeks is ever handed a state."""
