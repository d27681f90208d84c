"""The result of `odds` for one suit: its breaks, the length in which each honour lies, and its layouts."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial, reduce
from operator import or_
from typing import Any, TypeVar

from cardsearch.analysis.suit_odds import Holding, SuitChances
from cardsearch.core.figures import Figure
from cardsearch.results.bridge.odds import Fields, chance_cell, chance_columns, chance_row
from cardsearch.results.page import Frame, Page, Row, sheet
from cardsearch.results.result import SCHEMA, Columns, Result, frame
from cardsearch.tricks.cards import RANKS, Card, cards_in, place_of

Key = TypeVar("Key", bound=Hashable)

MOST_LAYOUTS = 24
_GUARDS = ("singleton", "doubleton", "third", "fourth or longer")
_KEYS = {"splits": ("split",), "holdings": ("seat", "honour", "length"), "layouts": ("layout",)}


class SuitOdds(Result):
    """Splits and layouts give the hidden hands in the order West, North, East, South."""

    title: str
    chances: SuitChances
    evidence: Sequence[str] = ()
    seed: int = 0

    @property
    def splits(self) -> Frame:
        return self._frame("splits")

    @property
    def holdings(self) -> Frame:
        """The chance that a seat has an honour in a holding of some length: a doubleton queen is `Q` and 2."""
        return self._frame("holdings")

    @property
    def layouts(self) -> Frame:
        """Such as `Qx-Txx`, where an x is any card below the ten."""
        return self._frame("layouts")

    def to_dict(self) -> dict[str, Any]:
        return {
            "schema": SCHEMA,
            "hidden": [seat.name for seat in self.chances.seats],
            "exact": self.chances.sampled is None,
            "seed": self.seed,
            "deals": {"sampled": self.chances.sampled},
            "evidence": list(self.evidence),
            **self._tables(),
        }

    def columns(self) -> Columns:
        rows = ({"table": name, **row} for name, table in self._tables().items() for row in table)
        return chance_columns(rows, ("table", *(key for keys in _KEYS.values() for key in keys)))

    def page(self) -> Page:
        names, sampled = [seat.word for seat in self.chances.seats], self.chances.sampled
        splits, breaks = self._summed(_split), self._summed(_break)
        rows: list[Row] = [
            [_dashed(split), chance_cell(chance), chance_cell(breaks[tuple(sorted(split))])]
            for split, chance in list(splits.items())[:MOST_LAYOUTS]
        ]
        layouts = self._summed(_layout)
        likeliest: list[Row] = [
            [*(hand.replace("T", "10") or "void" for hand in hands), chance_cell(chance)]
            for hands, chance in list(layouts.items())[:MOST_LAYOUTS]
        ]
        basis = f"Sampled {sampled:,} deals that fit (seed {self.seed}). ± is one standard error." if sampled else ""
        notes = [*self.evidence, f"x is any card below the ten. {basis or 'Every chance is exact.'}"]
        title = "Every layout" if len(likeliest) == len(layouts) else "The likeliest layouts"
        return Page(
            [
                sheet(self.title, ["-".join(names), "Chance", "Either way round"], rows),
                *[sheet("Where each honour lies", ["Honour", *names, "Anyone"], list(self._guards()))]
                * bool(self._honours),
                sheet(title, [*names, "Chance"], likeliest, notes),
            ]
        )

    @property
    def _honours(self) -> list[Card]:
        return list(cards_in(reduce(or_, (each.honours for each in next(iter(self.chances.masses))))))

    def _summed(self, key: Callable[[Sequence[Holding]], Key]) -> dict[Key, Figure]:
        """The likeliest first."""
        masses: defaultdict[Key, float] = defaultdict(float)
        for lie, mass in sorted(self.chances.masses.items(), key=lambda each: _split(each[0]), reverse=True):
            masses[key(lie)] += mass
        return {each: self.chances.chance(mass) for each, mass in sorted(masses.items(), key=lambda each: -each[1])}

    def _guards(self) -> Iterator[Row]:
        for honour in self._honours:
            placed = self._summed(partial(_holder, honour, len(_GUARDS)))
            anyone = self._summed(partial(_guard, honour))
            for length in sorted(anyone):
                own = (placed.get((at, length), Figure(0)) for at in range(len(self.chances.seats)))
                name = f"{_rank(honour).replace('T', '10')} {_GUARDS[length - 1]}"
                yield [name, *map(chance_cell, (*own, anyone[length]))]

    def _tables(self) -> dict[str, list[Fields]]:
        seats = self.chances.seats
        return {
            "splits": [chance_row(each, split=_dashed(split)) for split, each in self._summed(_split).items()],
            "holdings": [
                chance_row(each, seat=seats[at].name, honour=_rank(honour), length=length)
                for honour in self._honours
                for (at, length), each in sorted(self._summed(partial(_holder, honour, len(RANKS))).items())
            ],
            "layouts": [chance_row(each, layout=_dashed(hands)) for hands, each in self._summed(_layout).items()],
        }

    def _frame(self, name: str) -> Frame:
        return frame(chance_columns(self._tables()[name], _KEYS[name]))


def _holder(honour: Card, longest: int, lie: Sequence[Holding]) -> tuple[int, int]:
    """Its place among the seats, and its length."""
    return next((at, min(each.length, longest)) for at, each in enumerate(lie) if each.honours >> honour & 1)


def _guard(honour: Card, lie: Sequence[Holding]) -> int:
    return _holder(honour, len(_GUARDS), lie)[1]


def _split(lie: Sequence[Holding]) -> tuple[int, ...]:
    return tuple(each.length for each in lie)


def _break(lie: Sequence[Holding]) -> tuple[int, ...]:
    return tuple(sorted(_split(lie)))


def _layout(lie: Sequence[Holding]) -> tuple[str, ...]:
    return tuple("".join(map(_rank, cards_in(each.honours))).ljust(each.length, "x") for each in lie)


def _dashed(parts: Sequence[object]) -> str:
    return "-".join(str(part) or "void" for part in parts)


def _rank(card: Card) -> str:
    return RANKS[place_of(card)]
