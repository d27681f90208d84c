"""Which contract: every contract of one side, or a few of them compared."""

import re
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from threading import Event

from cardsearch.analysis.contracts import DEALS_FOR_ALL, DEALS_TO_COMPARE, Candidate, Trial, draw_for, try_contracts
from cardsearch.analysis.solve import terms_of
from cardsearch.api.request import Dealing, seconds_limit, takes
from cardsearch.api.running import READING_SHARE, Progress, TimeLimit, runner_for
from cardsearch.core.errors import CardsearchError, caution, located
from cardsearch.core.running.runner import Cause, Watch
from cardsearch.formats.bridge.added_evidence import with_stated
from cardsearch.formats.bridge.notation import parse_declared, parse_seat, parse_side
from cardsearch.formats.request import AddedEvidence, PositionRequest, Source, each_of, given
from cardsearch.formats.sources import load_hands
from cardsearch.formats.text import quoted
from cardsearch.results.bridge.contracts import Contracts
from cardsearch.results.result import command_of
from cardsearch.tricks.auction import BIDS
from cardsearch.tricks.cards import PACK, Seat
from cardsearch.tricks.evidence import listed
from cardsearch.tricks.rules import FULL_HAND, Play
from cardsearch.tricks.scenario import Scenario
from cardsearch.tricks.view import Layout

MOST_COMPARED = 8


@dataclass(frozen=True)
class _Hands:
    source: Source | Scenario | None = None
    _: KW_ONLY
    board: str | int | None = None
    north: str | None = None
    east: str | None = None
    south: str | None = None
    west: str | None = None
    auction: str | list[str] | None = None
    dealer: str | None = None
    vulnerable: str | None = None


@dataclass(frozen=True, kw_only=True)
class _ContractsRequest(Dealing, AddedEvidence, _Hands):
    seat: str | None = None
    compare: str | Sequence[str] | None = None
    declarer: str | None = None
    belief: bool = True
    time: float | None = None
    jobs: int | None = None
    progress: Progress | None = None
    watch: Watch | None = None
    cancel: Event | None = None


@takes(_ContractsRequest)
def contracts(request: _ContractsRequest) -> Contracts:
    """The chance, tricks and score of every contract for two hands, double dummy on the same deals.

    Give the two hands, or a source that has them and the `seat` of the side: "NS" or "EW". `compare`, such as
    "3NT 4H", keeps only those, and adds IMPs, matchpoints and what a real line makes. `time` is in seconds.
    """
    limit = TimeLimit(seconds_limit(request.time))
    runner = runner_for(request.jobs, request.progress, request.watch, request.cancel)
    hands = given(request, _Hands)
    if request.auction is not None:  # The contract is still to be chosen, so no closing passes are supplied.
        hands["auction"] = f"{' '.join(map(str, each_of(request.auction))).rstrip(' ?')} ?"
    loaded, board = load_hands(PositionRequest(**hands))
    loaded = with_stated(loaded, request, board, None)
    with located(loaded.source):
        if request.explanations:
            raise CardsearchError("the explanations of calls are not read here. Use --shown.")
        seats = _side(loaded, request.seat)
        if ignored := [seat.word for seat in Seat if seat not in seats and seat.word.lower() in hands]:
            caution(f"the other side's hands are dealt afresh, so what was given for {listed(ignored)} is not used.")
        draw = draw_for(
            layout := _layout(loaded, seats),
            request.deals or (DEALS_FOR_ALL if request.compare is None else DEALS_TO_COMPARE),
            request.seed,
            limit.due(READING_SHARE, request.cancel),
        )
    trial = Trial(layout, terms_of(loaded)[1] or frozenset(), _candidates(request, loaded, seats), draw)
    compared = request.compare is not None
    watched = runner.reporting(lambda so_far: Contracts(loaded.title, so_far, compared))
    trial = try_contracts(trial, watched, limit.left(), compared and request.belief)
    if trial.solved is None:
        cure = " Give it more --time." * (trial.stopped is Cause.TIME)
        raise CardsearchError(f"the run was stopped before the first deal was solved.{cure}")
    stated = {**given(request, _Hands), **given(request, AddedEvidence)}
    own = {name: getattr(request, name) for name in ("seat", "declarer", "deals", "seed", "time")}
    own |= {"compare": _text(request.compare) if compared else None, "no_belief": not request.belief}
    return Contracts(
        loaded.title, trial, compared, command_of("contracts", stated.pop("source", None), **stated, **own)
    )


def _side(loaded: Scenario, named: str | None) -> tuple[Seat, Seat]:
    """By default the side whose hands are given; of two, the one that declares, or else North-South."""
    if loaded.size < FULL_HAND:
        raise CardsearchError("this is an ending, and a contract needs hands of 13 cards.")
    whole = [side for side in (0, 1) if loaded.hands[side] and loaded.hands[side + 2]]
    if named is not None:
        side = parse_side(str(named))
        if side is None:
            raise CardsearchError(f"--seat is {quoted(str(named))}, which is not a side. Use NS or EW.")
    else:
        side = loaded.stakes.declarer.side if loaded.stakes and len(whole) > 1 else next(iter(whole), 0)
    if side not in whole:
        raise CardsearchError("both hands of one side are needed. Give --north and --south, or --east and --west.")
    return Seat(side), Seat(side).partner


def _layout(loaded: Scenario, seats: Sequence[Seat]) -> Layout:
    """The other side's cards are dealt afresh, even where the source has them."""
    hands = tuple(loaded.hands[seat] if seat in seats else None for seat in Seat)
    unseen, play = PACK & ~sum(filter(None, hands)), Play(None, seats[0].after())
    return replace(loaded, hands=hands, unseen=unseen, play=play, stakes=None).layout()


def _candidates(request: _ContractsRequest, loaded: Scenario, seats: Sequence[Seat]) -> list[Candidate]:
    with located("--declarer"):
        named = None if request.declarer is None else parse_seat(str(request.declarer))
    if request.compare is None:
        found = [Candidate(bid, seat) for bid in BIDS.values() for seat in (seats if named is None else [named])]
    else:
        with located("--compare"):
            found = _compared(_text(request.compare), named, loaded, seats)
    for candidate in (each for each in found if each.declarer not in seats):
        raise CardsearchError(f"{candidate.declarer.word} cannot declare. Name {seats[0].word} or {seats[1].word}.")
    return found


def _compared(text: str, named: Seat | None, loaded: Scenario, seats: Sequence[Seat]) -> list[Candidate]:
    """Where no declarer is named, it is whoever first bid the strain, or else South or West."""
    turns = list(loaded.auction.turns()) if loaded.auction else []
    found = []
    for words in re.split(r"(?:[,;/]|\b(?:and|or|vs?|versus|against)\b\.?|\s)+(?=[1-7])", text.strip(), flags=re.I):
        contract, declarer = parse_declared(words.strip(",; "))
        bidders = (
            seat for seat, call, _ in turns if seat in seats and call in BIDS and BIDS[call].trump is contract.trump
        )
        found.append(
            Candidate(contract, next(each for each in (declarer, named, *bidders, seats[1]) if each is not None))
        )
    if len(found := list(dict.fromkeys(found))) > MOST_COMPARED:
        raise CardsearchError(f"there are {len(found)} contracts. Compare at most {MOST_COMPARED}.")
    return found


def _text(compare: object) -> str:
    return ", ".join(map(str, compare)) if isinstance(compare, list | tuple) else str(compare)
