"""The function that takes lotteries and preferences: decide."""

import os
from collections.abc import Mapping
from typing import Any

from cardsearch.core.errors import CardsearchError
from cardsearch.decisions.problem import analyze_decision
from cardsearch.formats.decisions.decision_file import build_decision, load_decision
from cardsearch.formats.request import Source
from cardsearch.results.decide import DecisionAnalysis


def decide(source: Source | Mapping[str, Any], *, utility: object = None, wealth: object = None) -> DecisionAnalysis:
    """Value each choice among lotteries, and check any stated preferences against the axioms.

    `source` is a decision file, an example's name, or a dict with a file's keys. `utility`, such as `"log2"`, and
    `wealth` replace the source's own.
    """
    if isinstance(source, Mapping):
        decision = build_decision(source, utility=utility, wealth=wealth)
    elif isinstance(source, str | os.PathLike):
        decision = load_decision(source, utility, wealth)
    else:
        raise CardsearchError(f"the source is a {type(source).__name__}. Give a path, an example's name, or a dict.")
    return DecisionAnalysis(decision, *analyze_decision(decision))
