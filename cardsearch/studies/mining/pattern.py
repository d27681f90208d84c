"""An ending with all that does not matter left out, so that two alike are equal; and the simpler ones near it."""

from collections.abc import Iterable, Iterator
from itertools import combinations, permutations, product
from typing import NamedTuple

from cardsearch.studies.endings.sources import ending_of
from cardsearch.tricks.cards import RANKS, Seat, Suit, card_of, cards_in, hand_of
from cardsearch.tricks.rules import TRICK
from cardsearch.tricks.scenario import Scenario

OWN, DUMMY, UNSEEN = "o", "d", "u"


class Pattern(NamedTuple):
    suits: tuple[str, ...]
    """For each suit, a letter for the holder of each card, from the top. Any trumps come first."""
    trumps: bool
    need: int
    leader: int
    """The player's seat."""

    @classmethod
    def tidy(cls, suits: Iterable[str], trumps: bool, need: int, leader: int) -> "Pattern":
        """The side suits in one order, the longest first, and none empty."""
        first, *rest = suits
        fixed, free = ([first], rest) if trumps and first else ([], [first, *rest])
        ordered = sorted(filter(None, free), key=lambda suit: (-len(suit), suit))
        return cls((*fixed, *ordered), bool(fixed), need, leader)

    @classmethod
    def of(cls, ending: Scenario) -> "Pattern":
        """The pattern of an ending as `ending_of` makes them, in spades or no trumps."""
        view = ending.view()
        layout = view.layout
        hands = {OWN: layout.held(view.mover), DUMMY: layout.held(Seat.N), UNSEEN: layout.unseen}
        holders = {card: holder for holder, hand in hands.items() for card in cards_in(hand)}
        suits = ("".join(holders[card] for card in cards_in(layout.pack & suit.cards)) for suit in Suit)
        return cls.tidy(suits, layout.play.trump is not None, view.stakes.need, int(view.mover))

    @property
    def size(self) -> int:
        return sum(map(len, self.suits)) // TRICK

    def scenario(self) -> Scenario:
        """Each suit is dealt from the ace down."""
        cards = [(card_of(Suit(suit), RANKS[place]), self.suits[suit][place]) for suit, place in self._places()]
        own, dummy, unseen = (hand_of(card for card, by in cards if by == holder) for holder in (OWN, DUMMY, UNSEEN))
        leader = Seat(self.leader)
        return ending_of({Seat.N: dummy, leader: own}, unseen, Suit.S if self.trumps else None, leader, self.need)

    def simpler(self) -> Iterator["Pattern"]:
        """Yield endings with a trick fewer, then a suit fewer, then no trumps. Some come more than once."""
        yield from self._shorter()
        for kept, moved in permutations(range(len(self.suits)), 2):
            suits = list(self.suits)
            suits[kept], suits[moved] = suits[kept] + suits[moved], ""
            if len(suits[kept]) <= len(RANKS):
                yield self.tidy(suits, self.trumps, self.need, self.leader)
        if self.trumps:
            yield self.tidy(self.suits, False, self.need, self.leader)

    def _places(self, holder: str | None = None) -> list[tuple[int, int]]:
        return [
            (suit, place)
            for suit, holders in enumerate(self.suits)
            for place, by in enumerate(holders)
            if holder in (None, by)
        ]

    def _shorter(self) -> Iterator["Pattern"]:
        """Cards that look most like a trick go first: those of the fewest suits."""
        tricks = product(self._places(OWN), self._places(DUMMY), combinations(self._places(UNSEEN), 2))
        removals = [{own, dummy, *hidden} for own, dummy, hidden in tricks]
        for gone in sorted(removals, key=lambda gone: len({suit for suit, _ in gone})):
            suits = [
                "".join(by for place, by in enumerate(holders) if (suit, place) not in gone)
                for suit, holders in enumerate(self.suits)
            ]
            for need in (self.need - 1, self.need):
                if 0 < need < self.size:
                    yield self.tidy(suits, self.trumps, need, self.leader)
