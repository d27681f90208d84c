"""Bridge and whist: cards, rules, scoring, evidence, dealing and the compiled searches."""
