"""Bridge and whist: deal, solve and suit. Also the ways to get a position in any game."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from cardsearch.analysis.dealt import Dealt
from cardsearch.analysis.draw import Draw
from cardsearch.analysis.examples import Examples
from cardsearch.analysis.hindsight import solve_cards, solve_contracts
from cardsearch.analysis.solutions import Solutions
from cardsearch.analysis.suit import SuitAnalysis, analyze_suit
from cardsearch.api.arguments import checked_path, deals_and_seed, runner_for, whole_number
from cardsearch.core.errors import CardsearchError, located
from cardsearch.core.runner import Progress
from cardsearch.formats.boards import Board, select_board
from cardsearch.formats.holdings import parse_holdings
from cardsearch.formats.placing import first_cards
from cardsearch.formats.sources import Source, example_names, example_text, load_boards, load_scenario
from cardsearch.games.scenario import GameScenario
from cardsearch.tricks.position import TrickDeals
from cardsearch.tricks.scenario import FULL_HAND, Scenario
from cardsearch.tricks.suit.lies import Combination


def deal(
    source: Source | Scenario,
    *,
    board: str | int | None = None,
    after: int | None = None,
    deals: int | None = None,
    seed: int = 0,
) -> Dealt:
    """The deals that `analyze` uses with the same arguments. The source may be evidence alone."""
    deals, seed = deals_and_seed(deals, seed)
    loaded = _of_tricks(load(source, board=board, after=after), "deal")
    layout = loaded.layout()
    with located(loaded.source):
        return Dealt(loaded, Draw(TrickDeals(layout), deals, seed))


def solve(
    source: Source | Scenario,
    *,
    board: str | int | None = None,
    after: int | None = None,
    table: bool = False,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Solutions:
    """Double dummy, for every board or one: each legal card, or with `table` all 20 contracts."""
    runner = runner_for(jobs, progress)
    if table and after is not None:
        raise CardsearchError("the table is of the deal before any play. Leave out --after or --table.")
    after = _after(after)
    found = source if isinstance(source, Scenario) else load_boards(checked_path(source), after)
    records: Mapping[str, Board | Scenario]
    if isinstance(found, Scenario):
        records = {"1": _of_tricks(load(found, board=board, after=after), "solve")}
    else:
        records = {each.label: each for each in (found if board is None else [select_board(found, board)])}
    return solve_contracts(records, runner) if table else solve_cards(records, after, runner)


def suit(north: str, south: str, *, vacant: tuple[int, int] = (FULL_HAND, FULL_HAND)) -> SuitAnalysis:
    """The best play of one suit, such as `suit("AJ32", "K9xx")`, for each number of tricks and on average.

    `vacant` is how many of West's cards, and of East's, are not known to be in other suits.
    """
    return analyze_suit(Combination(*parse_holdings(north, south), _vacant(vacant)))


def examples(name: str | None = None) -> Examples:
    """The bundled scenarios, or just the one named."""
    return Examples({each: example_text(each) for each in (example_names() if name is None else [name])})


def load(
    source: Source | Scenario | GameScenario,
    *,
    board: str | int | None = None,
    after: int | None = None,
    allow_code: bool = False,
) -> Scenario | GameScenario:
    """One position: from a scenario file, a bundled example, or `after` cards of a PBN file's `board`."""
    after = _after(after)
    if not isinstance(source, Scenario | GameScenario):
        return load_scenario(checked_path(source), board, after, allow_code=allow_code)
    with located(source.source):
        if board is not None:
            raise CardsearchError("this is a scenario, which has no boards. Leave out --board.")
        if after is None:
            return source
        if isinstance(source, GameScenario):
            return replace(source, history=source.history[:after])
        return replace(source, play=first_cards(source.play, after))


def scenario(**keys: Any) -> Scenario | GameScenario:
    """A position from the keys of a scenario file, with a dict for each table. `game` may be a game object."""
    # pydantic is slow to import.
    from cardsearch.formats.game_scenario import build_game_scenario, is_game_scenario
    from cardsearch.formats.scenario import build_scenario

    return build_game_scenario(keys, "scenario") if is_game_scenario(keys) else build_scenario(keys, "scenario")


def _of_tricks(loaded: Scenario | GameScenario, command: str) -> Scenario:
    if isinstance(loaded, GameScenario):
        raise CardsearchError(f"{loaded.source}: `{command}` is for bridge and whist. Use `analyze` or `search`.")
    return loaded


def _after(after: int | None) -> int | None:
    return None if after is None else whole_number("after", after, 0, 52)


def _vacant(vacant: object) -> tuple[int, int]:
    if not isinstance(vacant, tuple | list) or len(vacant) != 2:
        raise CardsearchError(f"vacant is {vacant!r}. Give two numbers, West's vacant places and East's: (13, 7).")
    return whole_number("vacant for West", vacant[0], 0, FULL_HAND), whole_number(
        "vacant for East", vacant[1], 0, FULL_HAND
    )
