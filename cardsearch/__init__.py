"""An analyzer for card games with hidden cards."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cardsearch.core.errors import CardsearchError
from cardsearch.core.game import CHANCE

if TYPE_CHECKING:
    from cardsearch.api.analyze import analyze
    from cardsearch.api.positions import deal, examples, load, scenario, solve, suit

__version__ = "0.1.0"
__all__ = ["CHANCE", "CardsearchError", "analyze", "deal", "examples", "load", "scenario", "solve", "suit"]

_HOMES = {"analyze": "analyze"}
"""The module of `cardsearch.api` that holds each function; the rest are in `positions`."""


def __getattr__(name: str) -> Any:
    """Import on first use, so that `cardsearch --help` does not wait for NumPy and Numba."""
    if name in __all__:
        return getattr(import_module(f"cardsearch.api.{_HOMES.get(name, 'positions')}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
