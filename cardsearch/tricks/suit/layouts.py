"""The lies of a suit as a book lists them: no more cards are named than tell the lines apart."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cardsearch.tricks.cards import Card
from cardsearch.tricks.suit.lies import Lies, Outcome


class SuitLayout(NamedTuple):
    """Lies in which each line takes the same number of tricks."""

    named: tuple[tuple[tuple[Card, ...], int], ...]
    """The highest runs, each with how many of it West has."""
    rest: tuple[Card, ...]
    west_has: int
    """How many of the rest, whichever they are."""
    deals: int
    tricks: tuple[int, ...]


def layouts_of(lies: Lies, goals: Sequence[Outcome]) -> list[SuitLayout]:
    """Every possible lie is in one of them. `goals` are the lines' outcomes."""
    runs, rounds = list(map(tuple, lies.runs.values())), range(max(goals, default=0).bit_length() // lies.count + 1)
    tricks = {
        lie: tuple(sum(goal >> lies.count * trick + lie & 1 for trick in rounds) for goal in goals)
        for lie in range(lies.count)
        if lies.start.possible >> lie & 1
    }

    def split(alike: list[int], depth: int) -> Iterator[SuitLayout]:
        """These lies give West one length, and agree on the first `depth` runs."""
        held = list(lies.held[alike[0]].values())
        if len({tricks[lie] for lie in alike}) == 1:
            named, deals = tuple(zip(runs[:depth], held, strict=False)), lies.tricks(sum(1 << lie for lie in alike))
            yield SuitLayout(named, sum(runs[depth:], ()), sum(held[depth:]), deals, tricks[alike[0]])
            return
        for count in reversed(range(len(runs[depth]) + 1)):
            if part := [lie for lie in alike if lies.held[lie][runs[depth][0]] == count]:
                yield from split(part, depth + 1)

    lengths = {lie: sum(lies.held[lie].values()) for lie in tricks}
    by_length = ([lie for lie in tricks if lengths[lie] == length] for length in sorted(set(lengths.values()))[::-1])
    return [layout for alike in by_length for layout in split(alike, 0)]
