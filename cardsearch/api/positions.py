"""The functions that take a position: analyze, deal, solve and suit, and the ways to get one."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from cardsearch.analysis.analysis import Analysis
from cardsearch.analysis.dealt import Dealt
from cardsearch.analysis.draw import Draw
from cardsearch.analysis.examples import Examples
from cardsearch.analysis.hindsight import solve_cards, solve_contracts
from cardsearch.analysis.pipeline import analyze_position
from cardsearch.analysis.solutions import Solutions
from cardsearch.analysis.suit import SuitAnalysis, analyze_suit
from cardsearch.api.arguments import checked_path, runner_for, seconds_limit, whole_number
from cardsearch.core.errors import CardsearchError, located, suggest
from cardsearch.core.runner import Progress
from cardsearch.formats.boards import Board, select_board
from cardsearch.formats.holdings import parse_holdings
from cardsearch.formats.placing import first_cards
from cardsearch.formats.sources import Source, example_names, example_text, load_boards, load_scenario
from cardsearch.tricks.position import TrickDeals, TrickPosition
from cardsearch.tricks.scenario import FULL_HAND, Scenario
from cardsearch.tricks.suit.lies import Combination
from cardsearch.tricks.view import Objective

MOST_DEALS = 1_000_000


def analyze(
    source: Source | Scenario,
    *,
    board: str | int | None = None,
    after: int | None = None,
    deals: int | None = None,
    seed: int = 0,
    jobs: int | None = None,
    time: float | None = None,
    objective: str | None = None,
    belief: bool = True,
    progress: Progress | None = None,
    on_averages: Callable[[Analysis], None] | None = None,
) -> Analysis:
    """Value each legal card for the side to move, using only what its player can see.

    Without `deals`, a small position is enumerated and a large one is sampled until the choice is settled.
    `time` is in seconds. `on_averages` receives the result so far, just before the belief search.
    """
    deals, seed = _deals_and_seed(deals, seed)
    runner, seconds = runner_for(jobs, progress), seconds_limit(time)
    loaded = load(source, board=board, after=after)
    if objective is not None:
        loaded = replace(loaded, objective=_objective(objective))
    view = loaded.view()
    with located(loaded.source):
        position = TrickPosition(view)
    findings = analyze_position(
        position,
        runner,
        deals=deals,
        seed=seed,
        seconds=seconds,
        belief=belief,
        on_averages=(lambda so_far: on_averages(Analysis(loaded.title, so_far))) if on_averages else None,
    )
    return Analysis(loaded.title, findings)


def deal(
    source: Source | Scenario,
    *,
    board: str | int | None = None,
    after: int | None = None,
    deals: int | None = None,
    seed: int = 0,
) -> Dealt:
    """The deals that `analyze` uses with the same arguments. The source may be evidence alone."""
    deals, seed = _deals_and_seed(deals, seed)
    loaded = load(source, board=board, after=after)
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
        records = {"1": load(found, board=board, after=after)}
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


def load(source: Source | Scenario, *, board: str | int | None = None, after: int | None = None) -> Scenario:
    """One position: from a scenario file, a bundled example, or `after` cards of a PBN file's `board`."""
    after = _after(after)
    if not isinstance(source, Scenario):
        return load_scenario(checked_path(source), board, after)
    with located(source.source):
        if board is not None:
            raise CardsearchError("this is a scenario, which has no boards. Leave out --board.")
        return source if after is None else replace(source, play=first_cards(source.play, after))


def scenario(**keys: Any) -> Scenario:
    """A position from the keys of a scenario file, with a dict for each table."""
    from cardsearch.formats.scenario import build_scenario  # pydantic is slow to import

    return build_scenario(keys, "scenario")


def _after(after: int | None) -> int | None:
    return None if after is None else whole_number("after", after, 0, 52)


def _vacant(vacant: object) -> tuple[int, int]:
    if not isinstance(vacant, tuple | list) or len(vacant) != 2:
        raise CardsearchError(f"vacant is {vacant!r}. Give two numbers, West's vacant places and East's: (13, 7).")
    return whole_number("vacant for West", vacant[0], 0, FULL_HAND), whole_number(
        "vacant for East", vacant[1], 0, FULL_HAND
    )


def _deals_and_seed(deals: int | None, seed: int) -> tuple[int | None, int]:
    return None if deals is None else whole_number("deals", deals, 1, MOST_DEALS), whole_number("seed", seed, 0)


def _objective(name: object) -> Objective:
    try:
        return Objective(str(name).strip().lower())
    except ValueError:
        raise CardsearchError(f"the objective {name!r} is unknown. {suggest(str(name), Objective)}") from None
