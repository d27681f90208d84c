"""The best line for each number of tricks, and for most tricks on average."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial, reduce
from operator import or_

from cardsearch.search.prospects import Optimiser, Worth
from cardsearch.tricks.cards import cards_in
from cardsearch.tricks.suit.card_play import SuitStrategy, first_leads
from cardsearch.tricks.suit.fronts import Search, entries_for
from cardsearch.tricks.suit.lies import Combination, Lies, Outcome


@dataclass(frozen=True)
class Line:
    strategy: SuitStrategy
    deals: tuple[int, ...]
    """In how many deals it takes at least one trick, at least two, and so on. The sum is its tricks over all deals."""


@dataclass(frozen=True)
class Lines:
    most_tricks: Line | None
    targets: tuple[Line, ...]
    """The lines so far for one trick, for two, and so on. Of equal chances, each has most tricks on average."""
    clairvoyant: tuple[int, ...]
    """In how many deals a declarer who saw the lie would take that many."""


def best_lines(combination: Combination, stop: object = None) -> Lines:
    *_, lines = lines_so_far(combination, stop)
    return lines


def lines_so_far(combination: Combination, stop: object = None) -> Iterator[Lines]:
    """Yield the clairvoyant figures, then add a line at a time. Raises `StoppedError` once `stop` is true."""
    lies = Lies(combination)
    search = Search(lies, stop)
    hands = tuple(cards_in(combination.north)), tuple(cards_in(combination.south))
    entries = entries_for(hands, combination.entries)
    firsts = first_leads(hands, combination.missing, entries)
    prospects = [search.after_lead(hands, lies.start, side, lead, entries) for side, lead in firsts]
    leads = [Optimiser(prospect, stop) for prospect in prospects]
    ceiling = reduce(or_, (prospect.ceiling for prospect in prospects))
    targets = range(1, combination.rounds + 1)

    def counts(outcome: Outcome) -> tuple[int, ...]:
        return tuple(lies.deals(outcome, target) for target in targets)

    def safety(target: int, outcome: Outcome) -> int:
        """The smallest gain in the chance outweighs any in the tricks."""
        scale = combination.rounds * combination.deals // lies.grain + 1
        return lies.deals(outcome, target) * scale + lies.tricks(outcome)

    def best(worth: Worth, known: list[Outcome]) -> Outcome:
        """Only a gain displaces a line, so aims share a line where they can, and the more natural lead stays."""
        return reduce(lambda so_far, lead: lead.improve(so_far, worth), leads, max(known, key=worth))

    @cache
    def line(goal: Outcome) -> Line:
        return Line(SuitStrategy(search, hands, lies.start, entries, goal), counts(goal))

    yield Lines(None, (), counts(ceiling))
    found = [best(lies.tricks, [0])]
    yield Lines(line(found[0]), (), counts(ceiling))
    for target in targets:
        perfect = lies.deals(found[0], target) == lies.deals(ceiling, target)
        found.append(found[0] if perfect else best(partial(safety, target), found))
        yield Lines(line(found[0]), tuple(map(line, found[1:])), counts(ceiling))
