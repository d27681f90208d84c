"""From sketches of the hands and the play to real cards: each `x` is the lowest card not otherwise placed."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

from cardsearch.core.errors import CardsearchError, located
from cardsearch.formats.bridge.notation import fill, is_small, lowest
from cardsearch.tricks.cards import PACK, RANKS, Card, Hand, Seat, card_of, hand_of, place_of, suit_of
from cardsearch.tricks.rules import TRICK, Play


class Moment(NamedTuple):
    """A seat's turn in a trick, which is counted from 1. With no seat, it is the lead."""

    trick: int
    seat: Seat | None = None


After: TypeAlias = int | Moment
"""Where to stop a play: after so many cards, or at a moment."""


def place_cards(
    sketches: Mapping[Seat, Sequence[Card]], shared: Sequence[Card] | None, play: Play, declarer: Seat, marked: Hand = 0
) -> tuple[tuple[Hand | None, ...], Hand, Play]:
    """The hands, the unseen cards and the play.

    With no `shared` cards, the rest of the pack is unseen. `marked` cards are known to lie in a hand that has
    no sketch.
    """
    if len(play.cards) > PACK.bit_count():
        raise CardsearchError(f"play: there are {len(play.cards)} cards, and a pack has 52. Remove the rest.")
    written = hand_of(card for sketch in (*sketches.values(), shared or ()) for card in sketch)
    placed = written | play.played
    hands: list[Hand | None] = [None] * 4
    given = 0
    # Hands in view come first, so that an x in a hidden hand changes nothing that the mover sees.
    for seat in dict.fromkeys((play.mover, declarer.partner, declarer, *Seat)):
        if seat in sketches:
            with located(f"{seat.word}'s hand"):
                hands[seat] = hand = fill(_as_played(sketches[seat], play, {seat}, written), placed | marked | given)
            given |= hand
    if shared is None:
        unseen = PACK & ~given if None in hands else 0
    else:
        with located("unseen"):
            unseen = fill(_as_played(shared, play, set(Seat) - set(sketches), written), placed | given)
        # A file may list the hidden cards and then also say how they lie.
        unseen &= ~hand_of(card for sketch in sketches.values() if _within(sketch, unseen) for card in sketch)
    with located("play"):
        return tuple(hands), unseen, _named_play(play, hands, unseen)


def cards_before(play: Play, after: After) -> int:
    """It is more than the play has, where that stops sooner."""
    if not isinstance(after, Moment):
        return after
    leader = play.leaders[min(after.trick, len(play.leaders)) - 1]
    return TRICK * (after.trick - 1) + (0 if after.seat is None else (after.seat - leader) % TRICK)


def first_cards(play: Play, after: After) -> Play:
    count = cards_before(play, after)
    if isinstance(after, Moment) and count > len(play.cards):
        raise CardsearchError(
            f"the play stops at {play.mover.word}'s turn in trick {play.trick_number}. "
            "Choose a --trick and --seat that are no later."
        )
    if not 0 <= count <= len(play.cards):
        raise CardsearchError(
            f"--after is {count}, but the play has {len(play.cards)} cards. Use 0 to {len(play.cards)}."
        )
    return play.first(count)


def _within(sketch: Sequence[Card], cards: Hand) -> bool:
    return all(cards >> card & 1 for card in sketch)


def _as_played(sketch: Sequence[Card], play: Play, seats: set[Seat], written: Hand) -> list[Card]:
    """A spot card that one of `seats` played, and that no hand names, was an `x` of this sketch."""
    cards = list(sketch)
    for _, seat, card, _ in play.turns:
        small = card_of(suit_of(card), "2") + 1
        if seat in seats and small in cards and place_of(card) > RANKS.index("T") and not written >> card & 1:
            cards[cards.index(small)] = card
    return cards


def _named_play(sketch: Play, hands: Sequence[Hand | None], unseen: Hand) -> Play:
    """An `x` in the play is the lowest card that its player can hold and does not play by name."""
    play, spoken_for = sketch.first(0), sketch.played
    for card in sketch.cards:
        if is_small(card):
            card = lowest(suit_of(card), (hands[play.mover] or unseen) & ~spoken_for)
            spoken_for |= 1 << card
        play = play.then(card)
    return play
