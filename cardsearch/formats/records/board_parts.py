"""The parts of a board that all formats share: the hands, the play and the result, each checked."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from cardsearch.core.errors import CardsearchError
from cardsearch.formats.bridge.notation import sketch_hand
from cardsearch.formats.bridge.placing import place_cards
from cardsearch.formats.records.boards import Board
from cardsearch.tricks.cards import PACK, Card, Hand, Seat
from cardsearch.tricks.rules import FULL_HAND, Play
from cardsearch.tricks.scenario import check_hands, misplays, with_fourth_hand


def as_far_as_right(board: Board, readings: Iterable[Board]) -> Board:
    """`readings` gives the board again as each part is read, so that a fault spoils only the parts after it."""
    try:
        for fuller in readings:
            board = fuller
    except CardsearchError as error:
        return replace(board, problem=str(error))
    possible = possible_results(board)
    return replace(board, result=possible[0]) if board.result is None and len(possible) == 1 else board


def dealt_hands(written: Mapping[Seat, str]) -> tuple[Hand | None, ...]:
    """The four hands, North first. One that is written with no ranks is unknown."""
    sketches = {seat: sketch_hand(hand) for seat, hand in written.items() if hand.upper().strip("SHDC-.? ")}
    first = next(iter(written))
    hands, unseen, _ = place_cards(sketches, None, Play(None, first), first)
    check_hands(hands, unseen)
    return with_fourth_hand(hands, unseen)


def legal_play(board: Board, start: Play, played: Iterable[tuple[str, Card]]) -> Iterator[Board]:
    """Yield the board with as much of the play as is legal, and then raise the fault, if any, that stopped it.

    Each card comes after its place in the file.
    """
    places, cards, fault = [], [], None
    try:
        for place, card in played:
            places.append(place)
            cards.append(card)
    except CardsearchError as error:
        fault = str(error)
    play = start.then(*cards[: PACK.bit_count() + 1])  # one card too many is enough to show the fault
    for turn, why in misplays(board.hands, board.unseen, replace(play)):  # A copy, since a play keeps its turns.
        play, fault = play.first(turn), f"{places[turn]}: {why}"
        break
    yield replace(board, play=play)
    if fault:
        raise CardsearchError(fault)


def possible_results(board: Board) -> range:
    """The totals for declarer that the recorded play allows."""
    if board.play is None or board.declarer is None:
        return range(FULL_HAND + 1)
    won, lost = (board.play.won_by(seat.side) for seat in (board.declarer, board.declarer.after()))
    return range(won, FULL_HAND - lost + 1)


def checked_result(board: Board, tricks: int) -> int:
    possible = possible_results(board)
    if tricks not in possible:
        raise CardsearchError(
            f"declarer cannot take {tricks} tricks after winning {possible[0]} and losing "
            f"{FULL_HAND - possible[-1]} in the play. Correct one of the two."
        )
    return tricks
