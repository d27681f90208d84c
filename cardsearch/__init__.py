"""An analyzer for card games with hidden cards."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cardsearch.core import VERSION
from cardsearch.core.errors import CardsearchError, CardsearchWarning
from cardsearch.core.game import CHANCE

if TYPE_CHECKING:
    from cardsearch.api.analyze import analyze as analyze
    from cardsearch.api.bridge import (
        boards as boards,
        deal as deal,
        examples as examples,
        load as load,
        odds as odds,
        position as position,
        scenario as scenario,
        solve as solve,
        suit as suit,
    )
    from cardsearch.api.contracts import contracts as contracts
    from cardsearch.api.equilibrium import equilibrium as equilibrium
    from cardsearch.api.games import check as check, decide as decide, export as export
    from cardsearch.api.match import match as match
    from cardsearch.api.mine import mine as mine
    from cardsearch.api.reports import plots as plots, write_report as write_report
    from cardsearch.api.review import review as review
    from cardsearch.api.search import (
        check_evaluation as check_evaluation,
        play_game as play_game,
        search_game as search_game,
        search_growth as search_growth,
    )
    from cardsearch.api.study import study as study, study_all as study_all

__version__ = VERSION

_FUNCTIONS = {
    "analyze": ("analyze",),
    "bridge": ("boards", "deal", "examples", "load", "odds", "position", "scenario", "solve", "suit"),
    "contracts": ("contracts",),
    "equilibrium": ("equilibrium",),
    "games": ("check", "decide", "export"),
    "match": ("match",),
    "mine": ("mine",),
    "reports": ("plots", "write_report"),
    "review": ("review",),
    "search": ("check_evaluation", "play_game", "search_game", "search_growth"),
    "study": ("study", "study_all"),
}
"""The public functions, by the module of `cardsearch.api` that holds them."""

_HOMES = {name: module for module, names in _FUNCTIONS.items() for name in names}

__all__ = ["CHANCE", "CardsearchError", "CardsearchWarning", *_HOMES]


def __getattr__(name: str) -> Any:
    """Import on first use, so that `cardsearch --help` does not wait for NumPy and Numba."""
    if name in _HOMES:
        return getattr(import_module(f"cardsearch.api.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
