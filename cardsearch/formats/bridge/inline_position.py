"""A position stated in a few arguments: with no file, or on top of a board's deal."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from cardsearch.core.errors import CardsearchError, caution, located
from cardsearch.formats.bridge import notation
from cardsearch.formats.bridge.auction_text import agreed, parse_auction
from cardsearch.formats.bridge.placing import After
from cardsearch.formats.records.boards import Board
from cardsearch.tricks.auction import Auction
from cardsearch.tricks.cards import Seat
from cardsearch.tricks.rules import Play
from cardsearch.tricks.scenario import Scenario

Value = TypeVar("Value")

_HANDS = {seat.word.lower(): seat.name for seat in Seat}
_OF_A_BOARD = ("auction", "dealer", "contract", "declarer", "vulnerable", "lead", "play")
_TYPED_PLAY = {"lead", "play"}


def inline_scenario(case: Mapping[str, Any], where: object, after: After | None, name: str) -> Scenario:
    from cardsearch.formats.bridge.scenario_file import build_scenario  # slow to import

    keys = {key: value for key, value in case.items() if key not in _HANDS}
    hands = {seat: case[key] for key, seat in _HANDS.items() if key in case}
    return build_scenario({**keys, "hands": hands, "where": where or ""}, name, after)


def restated(board: Board, case: Mapping[str, Any]) -> Board:
    """The same deal with another auction, contract, declarer, vulnerability or play."""

    def read(name: str, parse: Callable[[str], Value], recorded: Value) -> Value:
        with located(f"--{name}"):
            return parse(str(case[name])) if name in case else recorded

    for name in (name for name in case if name not in _OF_A_BOARD):
        raise CardsearchError(
            f"{board.place}: --{name} is for a position with no file. Leave it out, or save the board as a "
            "scenario with `cardsearch position` and edit that."
        )
    board = replace(board, vulnerable=read("vulnerable", notation.parse_vulnerable, board.vulnerable))
    board = replace(board, dealer=read("dealer", notation.parse_seat, board.dealer))
    auction = _auction(case["auction"], board.dealer) if "auction" in case else None
    ended = auction is not None and auction.finished
    named = read("declarer", notation.parse_seat, None)
    recorded = (None if ended else board.contract), named
    contract, named = read("contract", partial(notation.parse_declared, declarer=named), recorded)
    declarer = board.declarer if named is None and not ended else named
    if auction:
        board = replace(board, auction=auction, explanations=(), doubts=(), passed_out=ended)
        with located(board.place):
            contract, declarer = agreed(auction, contract, declarer)
    elif "dealer" in case and board.auction and board.auction.dealer is not board.dealer:
        raise CardsearchError(
            f"{board.place}: {board.auction.dealer.word} called first. Add --auction, or drop --dealer."
        )
    play = board.play if contract or not ended else None
    if contract and declarer is not None and not (play and (play.trump, board.declarer) == (contract.trump, declarer)):
        play = Play(contract.trump, declarer.after())  # the recorded cards were played in another contract
    if play and case.keys() & _TYPED_PLAY:
        cards = notation.after_lead(read("lead", notation.parse_card, None), read("play", notation.parse_cards, []))
        play = replace(play, cards=tuple(cards))
    problem = None if play != board.play and any(board.hands) else board.problem
    passed_out = board.passed_out and contract is None
    board = replace(board, doubts=()) if "contract" in case or "declarer" in case else board
    return replace(board, contract=contract, declarer=declarer, passed_out=passed_out, play=play, problem=problem)


def with_typed_auction(scenario: Scenario, case: Mapping[str, Any]) -> Scenario:
    """A scenario that is already built, with the auction that led to its contract."""
    with located(scenario.source):
        if not (stakes := scenario.stakes) or stakes.whist or not stakes.contract:
            raise CardsearchError("this has no contract for an auction to reach. Build it with the key `auction`.")
        own = scenario.auction.dealer if scenario.auction else scenario.printing.dealer
        auction = _auction(case["auction"], notation.parse_seat(str(case["dealer"])) if "dealer" in case else own)
        agreed(auction, stakes.contract, stakes.declarer)
    return replace(scenario, auction=auction)


def _auction(calls: object, dealer: Seat | None) -> Auction:
    with located("--auction"):
        text = " ".join(map(str, calls)) if isinstance(calls, list | tuple) else str(calls)
        return parse_auction(text, Seat.S if dealer is None else dealer)


def position_on(board: Board, case: Mapping[str, Any], after: After | None) -> Scenario:
    """The position on a restated board: by default before its recorded play, and after one that was typed."""
    typed = len(board.play.cards) if board.play and case.keys() & _TYPED_PLAY else 0
    scenario = board.scenario(typed if after is None else after)
    for fault in board.faults:
        caution(f"{board.place}: {fault}")
    return replace(scenario, auction=board.auction) if "auction" in case else scenario
