"""Conditions on a deal, in the terms of the Dealer language: their tree, its evaluation, and what can be counted."""
