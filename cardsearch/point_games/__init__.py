"""Skat, Euchre, Spades and Hearts: trick games whose rules are tables. Only their own scenarios import this."""
