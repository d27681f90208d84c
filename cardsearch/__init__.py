"""An analyzer for card games with hidden cards."""
