"""Whose cards a review is of: a seat, a side, a role, or a player who is followed by name from seat to seat."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from cardsearch.core.errors import CardsearchError, suggest
from cardsearch.formats.bridge.notation import parse_seat, parse_side
from cardsearch.formats.records.boards import Board, abridged
from cardsearch.formats.text import plain, quoted
from cardsearch.tricks.cards import Seat
from cardsearch.tricks.rules import Play
from cardsearch.tricks.view import Stakes

_ROLES = {"declarer": "declarer", "defenders": "defenders", "defender": "defenders", "all": "all"}


class Whose(NamedTuple):
    seats: frozenset[Seat] = frozenset(Seat)
    role: str = "all"
    name: str | None = None
    """As the record spells it."""

    def places(self, found: object) -> frozenset[Seat]:
        """Where the named player sits."""
        names = found.players if isinstance(found, Board) else ()
        return frozenset(Seat(seat) for seat, name in enumerate(names) if _words(name) == _words(self.name or "-"))

    def hands(self, found: object, stakes: Stakes, play: Play) -> frozenset[Seat]:
        """The hands whose cards are reviewed. Declarer's include dummy's."""
        seats = self.seats if self.name is None else self.seats & self.places(found)
        if not seats:
            raise CardsearchError(f"{self.name} sat elsewhere.")
        if seats == {stakes.dummy}:
            cure = "" if self.name else " Use --seat declarer."
            raise CardsearchError(f"{self.name or min(seats).word} was dummy, whose cards declarer plays.{cure}")
        declaring = frozenset((stakes.declarer, stakes.declarer.partner))
        if stakes.dummy is not None:
            seats = seats | declaring if stakes.declarer in seats else seats - declaring
        seats &= {"declarer": declaring, "defenders": frozenset(Seat) - declaring, "all": seats}[self.role]
        if not seats:
            raise CardsearchError(f"{self.name} {'defended' if self.role == 'declarer' else 'declared'}.")
        if seats.isdisjoint(play.seats):
            raise CardsearchError(f"no card of {' or '.join(each.word for each in sorted(seats))}'s is recorded.")
        return seats


def whose_seats(seat: object) -> Whose:
    name = str(seat).strip().lower()
    if name in _ROLES:
        return Whose(role=_ROLES[name])
    if (side := parse_side(name)) is not None:
        return Whose(frozenset((Seat(side), Seat(side).partner)))
    try:
        return Whose(frozenset([parse_seat(name)]))
    except CardsearchError:
        choices = (*(each.word for each in Seat), "NS", "EW", "declarer", "defenders", "all")
        raise CardsearchError(f"the seat {seat!r} is unknown. {suggest(name, choices)}") from None


def player_named(typed: str, records: Iterable[object], source: str) -> str:
    """The name that was meant: in any letter case, and by some of its words if those fit only one."""
    boards = (each for each in records if isinstance(each, Board))
    names, wanted = {_words(name): name for board in boards for name in board.players if name}, _words(typed)
    if not names:
        raise CardsearchError(f"{source}: no players are named here. Use --seat instead of --player.")
    fitting = [names[wanted]] if wanted in names else [names[each] for each in names if set(wanted) <= set(each)]
    if len(fitting) > 1:
        raise CardsearchError(f"{source}: {quoted(typed)} could be any of {abridged(fitting)}. Give the whole name.")
    if not fitting:
        raise CardsearchError(f"{source}: no player is named {quoted(typed)}. {suggest(typed[:80], names.values())}")
    return fitting[0]


def _words(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\s,]+", plain(name).casefold()))
