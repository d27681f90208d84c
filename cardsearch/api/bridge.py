"""Bridge and whist: `deal`, `odds`, `solve`, `suit`, `boards` and `position`. Also the ways to get any scenario."""

import re
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from threading import Event
from typing import Any

from cardsearch.analysis import suit_odds
from cardsearch.analysis.odds import draw_deals, find_odds
from cardsearch.analysis.solve import solve_cards, solve_contracts, solve_suit
from cardsearch.api.request import MOST_DEALS, Dealing, of_tricks, seconds_limit, takes
from cardsearch.api.running import Progress, TimeLimit, runner_for
from cardsearch.core.errors import CardsearchError, caution, located, whole_number
from cardsearch.core.running.runner import Watch
from cardsearch.formats import sources
from cardsearch.formats.bridge.inline_position import position_on
from cardsearch.formats.bridge.notation import parse_holdings, parse_strain
from cardsearch.formats.request import InlinePosition, Place, PositionRequest, Source, given
from cardsearch.formats.text import plain
from cardsearch.games.scenario import GameScenario
from cardsearch.results.bridge.boards import BoardsResult
from cardsearch.results.bridge.deal import DealResult
from cardsearch.results.bridge.evidence_text import EvidenceText, origins_text
from cardsearch.results.bridge.odds import Odds
from cardsearch.results.bridge.solve import CardTricks, ContractTricks
from cardsearch.results.bridge.suit import SuitAnalysis, title_of
from cardsearch.results.bridge.suit_odds import SuitOdds
from cardsearch.results.examples import Examples
from cardsearch.results.result import command_of
from cardsearch.tricks.evidence import listed
from cardsearch.tricks.rules import FULL_HAND
from cardsearch.tricks.scenario import Scenario
from cardsearch.tricks.suit.lies import Combination


@dataclass(frozen=True, kw_only=True)
class _DealRequest(Dealing, PositionRequest):
    boards: int | str | None = None


@dataclass(frozen=True, kw_only=True)
class _OddsRequest(Dealing, PositionRequest):
    suit: str | None = None
    vacant: tuple[int, int] | None = None


@dataclass(frozen=True, kw_only=True)
class _LoadRequest(PositionRequest):
    allow_code: bool = False


@dataclass(frozen=True, kw_only=True)
class _WriteRequest(PositionRequest):
    all_hands: bool = False


@dataclass(frozen=True, kw_only=True)
class _SolveRequest(InlinePosition, Place):
    table: bool = False
    time: float | None = None
    jobs: int | None = None
    progress: Progress | None = None
    watch: Watch | None = None
    cancel: Event | None = None


MOST_IN_A_SET = 10_000
_HOLDING = re.compile(r"\s*(?:[AKQJTX0-9]{1,14}|(?:(?:10|[AKQJTX2-9]) ?){1,13}|-|void)\s*", re.IGNORECASE)
_OF_ONE_CONTRACT = ("auction", "contract", "declarer", "lead", "play", "trump", "need", "leader")


@takes(_LoadRequest)
def load(request: _LoadRequest) -> Scenario | GameScenario:
    """One position: a scenario, `after` cards of a hand record's `board`, or with no source the keys in `case`.

    `evidence` (a TOML file, or a dict), `where`, `shown` and the `explanations` of the calls add to what the source
    says. `infer` says whether the auction and the opening lead are evidence.
    """
    return sources.load_scenario(request, request.allow_code)


def scenario(**keys: Any) -> Scenario | GameScenario:
    """A position from the keys of a scenario file, with a dict for each table. `game` may be a game object."""
    # pydantic's core is slow to import.
    from cardsearch.formats.bridge.scenario_file import build_scenario
    from cardsearch.formats.games.game_scenario import build_game_scenario, is_game_scenario

    return build_game_scenario(keys, "scenario") if is_game_scenario(keys) else build_scenario(keys, "scenario")


def examples(name: str | None = None) -> Examples:
    """The bundled scenarios, or just the one named."""
    names = sources.example_names() if name is None else [name]
    return Examples({each: sources.example_text(each) for each in names})


@takes(_WriteRequest)
def position(request: _WriteRequest) -> str:
    """The position that `load` reads, as the text of a scenario file: by default, just what the player can see."""
    from cardsearch.formats.bridge.scenario_writer import write_scenario  # slow to import

    loaded = of_tricks(sources.load_scenario(request), "position")
    return write_scenario(loaded, request.all_hands, " ".join(origins_text(loaded.evidence.origins)))


def boards(source: Source, *, board: str | int | None = None) -> BoardsResult:
    """What a hand record or a hand-viewer link holds: every board, or the one named."""
    return BoardsResult(sources.load_boards(source, board))


@takes(_DealRequest)
def deal(request: _DealRequest) -> DealResult:
    """The deals that `analyze` uses with the same arguments. The source may be evidence alone, or a Dealer script.

    `boards`, such as 16 or "17-32", makes them a set of boards, with the usual round of dealers and vulnerability.
    """
    numbers, stated = _numbers(request.boards), given(request, PositionRequest)
    if numbers and request.deals not in (None, len(numbers)):
        raise CardsearchError("--boards and --deals both say how many to deal. Leave one out.")
    asked = replace(request, source=scenario()) if numbers and not stated else request
    loaded = of_tricks(sources.load_scenario(asked, to_print=True), "deal")
    layout, deals = loaded.layout(), len(numbers) if numbers else request.deals
    own = {name: getattr(request, name) for name in ("boards", "deals", "seed")}
    command = command_of("deal", stated.pop("source", None), **stated, **own)
    with located(loaded.source):
        if deals is None and loaded.printing.boards is not None:
            deals = whole_number("produce", loaded.printing.boards, 1, MOST_DEALS)
        draw, dealt, weights = draw_deals(layout, deals, request.seed)
    if numbers and len(dealt) < len(numbers):
        caution(f"{loaded.source}: only {len(dealt):,} of the boards could be dealt, since no more deals fit.")
    return DealResult(loaded, draw, dealt, weights, numbers, command)


def _is_source(name: str) -> bool:
    return name == "-" or Path(name).exists()


def _numbers(boards: object) -> range | None:
    if boards is None:
        return None
    match = re.fullmatch(r"\s*(?:([0-9]{1,9})\s*-\s*)?([0-9]{1,9})\s*", plain(str(boards)))
    numbers = range(int(match[1] or 1), int(match[2]) + 1) if match else range(0)
    if not numbers or numbers[0] < 1 or len(numbers) > MOST_IN_A_SET:
        raise CardsearchError(f"boards is {boards!r}. Give how many, up to {MOST_IN_A_SET:,}, or a span: 17-32.")
    return numbers


@takes(_OddsRequest)
def odds(request: _OddsRequest) -> Odds | SuitOdds:
    """Each hidden hand's chance of each key card, suit length and number of points, and each suit's splits.

    They are exact where the deals can be counted or listed. Otherwise they rest on a sample of `deals`.
    `suit` gives one suit's holdings and layouts instead. So do two holdings alone, as in `north="AJ32", south="K954"`,
    with the `vacant` places of `suit`.
    """
    stated = given(request, PositionRequest)
    if stated.keys() == {"north", "south"} and all(_HOLDING.fullmatch(plain(str(each))) for each in stated.values()):
        places = _vacant((FULL_HAND, FULL_HAND) if request.vacant is None else request.vacant)
        combination = Combination(*parse_holdings(request.north, request.south), places)
        return SuitOdds(title_of(combination), suit_odds.alone(combination))
    if isinstance(request.source, str) and _HOLDING.fullmatch(request.source) and not _is_source(request.source):
        raise CardsearchError(f"for one suit, give North's cards and then South's: `odds {request.source} 432`.")
    if request.vacant is not None:
        raise CardsearchError("--vacant is for one suit alone, as in `odds AJ32 K954`. Use --where for a position.")
    loaded = of_tricks(sources.load_scenario(request), "odds")
    layout = loaded.layout()
    with located("--suit"):
        if (named := None if request.suit is None else parse_strain(str(request.suit))) is None and request.suit:
            raise CardsearchError("no trumps is not a suit. Use S, H, D or C.")
    with located(loaded.source):
        if not layout.hidden:
            raise CardsearchError("no hand is hidden. Add a contract, so that it is someone's turn, or drop two hands.")
        if named is None:
            return Odds(loaded.title, layout, find_odds(layout, request.deals, request.seed), request.seed)
        found = suit_odds.in_position(layout, named, request.deals, request.seed)
    evidence = EvidenceText.in_view(layout, found.portraits).sentences
    return SuitOdds(f"The {named.word}, as they were dealt", found, evidence, request.seed)


@takes(_SolveRequest)
def solve(request: _SolveRequest) -> CardTricks | ContractTricks:
    """Double dummy, for every board or one: each legal card, or with `table` all 20 contracts and par.

    `case` gives the hands, or replaces a board's contract, as for `load`. `time` is in seconds. `watch` hears of the
    boards solved so far, and setting the event `cancel` ends the run.
    """
    limit, inline, after = (
        TimeLimit(seconds_limit(request.time)),
        given(request, InlinePosition),
        sources.checked_after(request),
    )
    runner = runner_for(request.jobs, request.progress, request.watch, request.cancel)
    if request.table and after is not None:
        raise CardsearchError("the table is of the deal before any play. Leave out --table, or --trick and --after.")
    if request.table and (idle := [name for name in inline if name in _OF_ONE_CONTRACT]):
        caution(
            f"the table has every contract, before any play, so it has no use for {listed(f'--{n}' for n in idle)}."
        )
        inline = {name: value for name, value in inline.items() if name not in idle}
    chosen = dict(limit.reading(sources.load_deals(PositionRequest(**given(request, Place), **inline))))
    kind = partial(ContractTricks, records=chosen) if request.table else CardTricks
    runner = runner.reporting(
        lambda so_far: kind(*so_far._replace(boards=dict(so_far.boards))) if request.watch else None
    )
    if request.table:
        return ContractTricks(*solve_contracts(chosen, runner, limit.left()), unread=limit.unread, records=chosen)
    place = partial(position_on, case=inline, after=after)
    return CardTricks(*solve_cards(chosen, place, runner, limit.left()), unread=limit.unread)


def suit(
    north: str,
    south: str,
    *,
    vacant: tuple[int, int] = (FULL_HAND, FULL_HAND),
    target: int | None = None,
    entries: tuple[int | str | None, int | str | None] | None = None,
    watch: Watch | None = None,
    cancel: Event | None = None,
) -> SuitAnalysis:
    """The best play of one suit, such as `suit("AJ32", "K9xx")`, for each number of tricks and on average.

    `vacant` is how many of West's cards, and of East's, are not known to be in other suits. `entries` is how often
    North and South can each be given the lead in another suit, with None or "any" for no limit. The page tells the line
    for `target` tricks. `watch` hears of the targets settled so far, and setting the event `cancel` ends the run.
    """
    combination = Combination(*parse_holdings(north, south), _vacant(vacant), _entries(entries))
    if target is not None:
        target = whole_number("target", target, 1, combination.rounds)
    result = partial(SuitAnalysis, combination, target=target)
    runner = runner_for(1, None, watch, cancel).reporting(lambda so_far: result(*so_far))
    if (found := solve_suit(combination, runner)) is None:
        raise CardsearchError("the run was cancelled before any chance was known.")
    return result(*found, cancelled=runner.stopped is not None)


def _vacant(vacant: object) -> tuple[int, int]:
    if not isinstance(vacant, tuple | list) or len(vacant) != 2:
        raise CardsearchError(f"vacant is {vacant!r}. Give two numbers, West's vacant places and East's: (13, 7).")
    west, east = vacant
    return whole_number("vacant for West", west, 0, FULL_HAND), whole_number("vacant for East", east, 0, FULL_HAND)


def _entries(entries: object) -> tuple[int, int]:
    def count(seat: str, given: object) -> int:
        text = str(given).strip().lower()
        if given is None or text == "any":
            return FULL_HAND
        if not re.fullmatch("[0-9]{1,9}", text):
            raise CardsearchError(f"entries for {seat} is {given!r}. Use a whole number, or any.")
        return min(int(text), FULL_HAND)

    if entries is None:
        return FULL_HAND, FULL_HAND
    if not isinstance(entries, tuple | list) or len(entries) != 2:
        raise CardsearchError(f"entries is {entries!r}. Give North's and South's, such as (1, 'any').")
    return count("North", entries[0]), count("South", entries[1])
