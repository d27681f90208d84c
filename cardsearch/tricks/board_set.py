"""Deals as numbered boards, with the usual round of dealers and vulnerability."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from cardsearch.tricks.auction import Auction
from cardsearch.tricks.cards import Hand, Seat
from cardsearch.tricks.rules import Play
from cardsearch.tricks.scenario import Scenario
from cardsearch.tricks.view import Stakes

_VULNERABLE = (frozenset[int](), frozenset({0}), frozenset({1}), frozenset({0, 1}))


class Terms(NamedTuple):
    """All that a board says beside its cards."""

    dealer: Seat
    vulnerable: frozenset[int]
    stakes: Stakes | None
    play: Play
    auction: Auction | None


class Dealt(NamedTuple):
    """Boards that share their terms."""

    first: int
    """The number of the first."""
    deals: Sequence[Sequence[Hand]]
    terms: Terms


def own_terms(scenario: Scenario) -> Terms:
    """Where the scenario is silent, North deals and nobody is vulnerable. Only an auction that was read is kept."""
    (dealer, sides, _), stakes = scenario.printing, scenario.stakes
    auction = scenario.auction if scenario.inference else None
    vulnerable = stakes.vulnerable if stakes else sides or frozenset()
    return Terms(auction.dealer if auction else dealer or Seat.N, vulnerable, stakes, scenario.play, auction)


def board_numbered(number: int, deal: Sequence[Hand], scenario: Scenario) -> Dealt:
    """An auction turns with the dealer, hands and all. Otherwise a stated dealer stays, as a vulnerability does."""
    (dealer, sides, _), (_, _, stakes, play, auction) = scenario.printing, own_terms(scenario)
    rounds, place = divmod(number - 1, len(Seat))
    dealer = Seat(place) if dealer is None or auction else dealer
    vulnerable = _VULNERABLE[(rounds + place) % len(_VULNERABLE)] if sides is None else sides
    turn = dealer - auction.dealer if auction else 0
    terms = Terms(
        dealer,
        vulnerable,
        stakes and replace(stakes, declarer=stakes.declarer.after(turn), vulnerable=vulnerable),
        replace(play, first_leader=play.first_leader.after(turn)),
        auction and replace(auction, dealer=dealer),
    )
    return Dealt(number, [[deal[seat.after(-turn)] for seat in Seat]], terms)
