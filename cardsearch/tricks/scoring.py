"""Contracts, duplicate scoring and the IMP scale."""

from bisect import bisect_right
from dataclasses import dataclass

from cardsearch.tricks.cards import Suit

BOOK = 6

# The least difference in points that earns 1, 2, ... 24 international match points.
_IMP_STEPS = (
    *(20, 50, 90, 130, 170, 220, 270, 320, 370, 430, 500, 600),
    *(750, 900, 1100, 1300, 1500, 1750, 2000, 2250, 2500, 3000, 3500, 4000),
)


def strain_name(trump: Suit | None) -> str:
    return "NT" if trump is None else trump.name


@dataclass(frozen=True)
class Contract:
    level: int
    trump: Suit | None
    doubles: int = 0
    """1 if doubled, 2 if redoubled."""

    def __str__(self) -> str:
        return f"{self.level}{strain_name(self.trump)}{'X' * self.doubles}"

    @property
    def tricks(self) -> int:
        return BOOK + self.level

    def score(self, tricks: int, vulnerable: bool) -> int:
        """The duplicate score of declarer's side when it takes `tricks` of the thirteen."""
        if tricks < self.tricks:
            return -self._penalty(self.tricks - tricks, vulnerable)
        trick_value = 20 if self.trump in (Suit.D, Suit.C) else 30
        bid = (trick_value * self.level + (10 if self.trump is None else 0)) << self.doubles
        game = (500 if vulnerable else 300) if bid >= 100 else 50
        slam = {6: (500, 750), 7: (1000, 1500)}.get(self.level, (0, 0))[vulnerable]
        overtrick = (200 if vulnerable else 100) * self.doubles or trick_value
        return bid + game + slam + 50 * self.doubles + overtrick * (tricks - self.tricks)

    def _penalty(self, down: int, vulnerable: bool) -> int:
        if not self.doubles:
            return down * (100 if vulnerable else 50)
        first_three = (200, 300, 300) if vulnerable else (100, 200, 200)
        return (sum(first_three[:down]) + 300 * max(0, down - 3)) * self.doubles


def imps(difference: int) -> int:
    """International match points for a difference in score, with its sign."""
    won = bisect_right(_IMP_STEPS, abs(difference))
    return won if difference >= 0 else -won
