"""Where work runs, until when, who hears of it, and what of it is remembered."""
