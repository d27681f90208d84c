"""Bridge and whist: `deal`, `solve`, `suit`, `odds`, `boards` and `position`."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Unpack

from cardsearch.analysis.draw import Draw
from cardsearch.analysis.solve import solve_cards, solve_contracts
from cardsearch.api.arguments import checked_path, deals_and_seed, objective_named, whole_number
from cardsearch.api.evidence import EvidenceSource, with_evidence
from cardsearch.api.games import repeatable
from cardsearch.api.running import Progress, runner_for
from cardsearch.core.errors import CardsearchError, located
from cardsearch.formats.bridge.inline_position import QuickCase, quick_scenario, restated, stated
from cardsearch.formats.bridge.notation import parse_holdings
from cardsearch.formats.bridge.placing import first_cards
from cardsearch.formats.records.boards import Board, select_board
from cardsearch.formats.sources import Source, example_names, example_text, load_boards, load_scenario
from cardsearch.games.scenario import GameScenario
from cardsearch.results.bridge.boards import Listing
from cardsearch.results.bridge.deal import Dealt
from cardsearch.results.bridge.odds import Odds, find_odds
from cardsearch.results.bridge.solve import Solutions
from cardsearch.results.bridge.suit import SuitAnalysis, analyze_suit
from cardsearch.results.examples import Examples
from cardsearch.tricks.position import TrickDeals
from cardsearch.tricks.rules import FULL_HAND
from cardsearch.tricks.scenario import Scenario
from cardsearch.tricks.suit.lies import Combination


def deal(
    source: Source | Scenario | None = None,
    *,
    board: str | int | None = None,
    after: int | None = None,
    deals: int | None = None,
    seed: int = 0,
    evidence: EvidenceSource | None = None,
    where: str | None = None,
    explanations: bool = False,
    **case: Unpack[QuickCase],
) -> Dealt:
    """The deals that `analyze` uses with the same arguments. The source may be evidence alone."""
    deals, seed = deals_and_seed(deals, seed)
    found = load(source, board=board, after=after, evidence=evidence, where=where, explanations=explanations, **case)
    loaded = of_tricks(found, "deal")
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
    chosen: Mapping[str, Board | Scenario]
    if isinstance(found, Scenario):
        chosen = {"1": of_tricks(load(found, board=board, after=after), "solve")}
    else:
        chosen = {each.label: each for each in (found if board is None else [select_board(found, board)])}
    return solve_contracts(chosen, runner) if table else solve_cards(chosen, after, runner)


def suit(north: str, south: str, *, vacant: tuple[int, int] = (FULL_HAND, FULL_HAND)) -> SuitAnalysis:
    """The best play of one suit, such as `suit("AJ32", "K9xx")`, for each number of tricks and on average.

    `vacant` is how many of West's cards, and of East's, are not known to be in other suits.
    """
    return analyze_suit(Combination(*parse_holdings(north, south), _vacant(vacant)))


def examples(name: str | None = None) -> Examples:
    """The bundled scenarios, or just the one named."""
    return Examples({each: example_text(each) for each in (example_names() if name is None else [name])})


def load(
    source: Source | Scenario | GameScenario | None = None,
    *,
    board: str | int | None = None,
    after: int | None = None,
    evidence: EvidenceSource | None = None,
    where: str | None = None,
    explanations: bool = False,
    allow_code: bool = False,
    **case: Unpack[QuickCase],
) -> Scenario | GameScenario:
    """One position: a scenario, `after` cards of a hand record's `board`, or with no source the keys in `case`.

    `evidence` (a TOML file, or a dict), `where` and the `explanations` of the calls add to what the source says.
    """
    after, keys = _after(after), stated(case)
    found: Scenario | GameScenario | Board
    if source is None:
        if board is not None or not (keys or where or evidence is not None):
            raise CardsearchError(
                "there is no position. Name a file, a link or an example, or give a hand and a contract: "
                "--west K83.QJ72.T94.A65 --contract 3NT."
            )
        return with_evidence(quick_scenario(keys, where, after), None, evidence, None, explanations)
    if isinstance(source, Scenario | GameScenario):
        found = _cut(source, board, after)
    else:
        found = load_scenario(checked_path(source), board, after, allow_code)
    if isinstance(found, Board):
        found = restated(found, keys)
        typed = len(found.play.cards) if found.play and "play" in keys else 0
        return with_evidence(found.scenario(typed if after is None else after), found, evidence, where, explanations)
    for name in keys:
        raise CardsearchError(f"{found.source}: --{name} cannot change a scenario. Leave it out, or edit the file.")
    if isinstance(found, Scenario):
        return with_evidence(found, None, evidence, where, explanations)
    if evidence is not None or where is not None or explanations:
        raise CardsearchError(
            f"{found.source}: --evidence, --where and --explanations are for bridge and whist. Leave them out."
        )
    return repeatable(found)


def records(source: Source, board: str | int | None = None) -> list[Board]:
    """Every board of a PBN file, a LIN file or a link, in order; or just the one named."""
    found = load_boards(checked_path(source))
    if isinstance(found, Scenario):
        raise CardsearchError(f"{found.source}: this is a scenario, which has no boards. Give PBN, LIN or a link.")
    return found if board is None else [select_board(found, board)]


def scenario(**keys: Any) -> Scenario | GameScenario:
    """A position from the keys of a scenario file, with a dict for each table. `game` may be a game object."""
    # pydantic is slow to import.
    from cardsearch.formats.bridge.scenario_file import build_scenario
    from cardsearch.formats.games.game_scenario import build_game_scenario, is_game_scenario

    return build_game_scenario(keys, "scenario") if is_game_scenario(keys) else build_scenario(keys, "scenario")


def with_objective(loaded: Scenario | GameScenario, objective: str | None) -> Scenario | GameScenario:
    if objective is None:
        return loaded
    if isinstance(loaded, GameScenario):
        raise CardsearchError(f"{loaded.source}: objectives are for bridge and whist. Leave out --objective.")
    return replace(loaded, objective=objective_named(objective))


def of_tricks(loaded: Scenario | GameScenario, command: str) -> Scenario:
    if isinstance(loaded, GameScenario):
        raise CardsearchError(f"{loaded.source}: `{command}` is for bridge and whist. Use `analyze` or `search`.")
    return loaded


def _cut(loaded: Scenario | GameScenario, board: str | int | None, after: int | None) -> Scenario | GameScenario:
    with located(loaded.source):
        if board is not None:
            raise CardsearchError("this is a scenario, which has no boards. Leave out --board.")
        if after is None:
            return loaded
        if isinstance(loaded, GameScenario):
            return replace(loaded, history=loaded.history[:after])
        return replace(loaded, play=first_cards(loaded.play, after))


def _after(after: int | None) -> int | None:
    return None if after is None else whole_number("after", after, 0, 52)


def _vacant(vacant: object) -> tuple[int, int]:
    if not isinstance(vacant, tuple | list) or len(vacant) != 2:
        raise CardsearchError(f"vacant is {vacant!r}. Give two numbers, West's vacant places and East's: (13, 7).")
    west, east = vacant
    return whole_number("vacant for West", west, 0, FULL_HAND), whole_number("vacant for East", east, 0, FULL_HAND)


def odds(
    source: Source | Scenario | None = None,
    *,
    board: str | int | None = None,
    after: int | None = None,
    evidence: EvidenceSource | None = None,
    where: str | None = None,
    explanations: bool = False,
    deals: int | None = None,
    seed: int = 0,
    **case: Unpack[QuickCase],
) -> Odds:
    """Each hidden hand's chance of each key card, suit length and number of points, and each suit's splits.

    They are exact where the deals can be counted or listed. Otherwise they rest on a sample of `deals`.
    """
    deals, seed = deals_and_seed(deals, seed)
    found = load(source, board=board, after=after, evidence=evidence, where=where, explanations=explanations, **case)
    loaded = of_tricks(found, "odds")
    layout = loaded.layout()
    with located(loaded.source):
        if not layout.hidden:
            raise CardsearchError("no hand is hidden. Add a contract, so that it is someone's turn, or drop two hands.")
        return find_odds(loaded.title, layout, deals, seed)


def boards(source: Source, *, board: str | int | None = None) -> Listing:
    """What a PBN file, a LIN file or a hand-viewer link holds: every board, or the one named."""
    return Listing(records(source, board))


def position(
    source: Source | Scenario | None = None,
    *,
    board: str | int | None = None,
    after: int | None = None,
    evidence: EvidenceSource | None = None,
    where: str | None = None,
    explanations: bool = False,
    all_hands: bool = False,
    **case: Unpack[QuickCase],
) -> str:
    """The position that `load` reads, as the text of a scenario file: by default, just what the player can see."""
    from cardsearch.formats.bridge.scenario_writer import write_scenario  # pydantic is slow to import

    found = load(source, board=board, after=after, evidence=evidence, where=where, explanations=explanations, **case)
    return write_scenario(of_tricks(found, "position"), all_hands)
