"""The words of Skat, Euchre, Spades and Hearts. Only their own results import this."""
