"""Preferences that lead from a thing back to itself."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple, TypeAlias

from cardsearch.decisions.statements import AnyMix, Item, Preference, Relation

Identity: TypeAlias = Callable[[Item | AnyMix], Hashable]
"""Equal for two things that count as the same."""


class Link(NamedTuple):
    better: Item | AnyMix
    source: Preference
    worse: Item | AnyMix


def shortest_circle(preferences: Sequence[Preference], identity: Identity) -> list[Link]:
    """The fewest links, the first of them strict, that make something better than itself. Empty if none do."""
    links = [Link(each.left, each, each.right) for each in preferences]
    links += [Link(each.right, each, each.left) for each in preferences if each.relation is Relation.SAME]
    numbers: dict[Hashable, int] = defaultdict(lambda: len(numbers))
    arrows = [(numbers[identity(link.better)], numbers[identity(link.worse)], link) for link in links]
    below = defaultdict(list)
    for better, worse, link in arrows:
        below[better].append((worse, link))

    def circle(home: int, start: int, first: Link) -> list[Link]:
        paths, frontier = {start: [first]}, deque([start])
        while frontier and home not in paths:
            here = frontier.popleft()
            for there, link in below[here]:
                if there not in paths:
                    paths[there] = [*paths[here], link]
                    frontier.append(there)
        return paths.get(home, [])

    circles = (circle(*arrow) for arrow in arrows if arrow[2].source.relation is Relation.BETTER)
    return min(filter(None, circles), key=len, default=[])
