"""Prizes, chances and amounts as people read them."""

import math
from fractions import Fraction

from cardsearch.core.lottery import Number, Outcome, Prize, Series, chances, money, numeral

MOST_SHOWN = 8


def prize_name(prize: Prize, unit: str) -> str:
    if isinstance(prize, Series):
        rounds = (
            f"{money(prize.first * prize.growth**n, unit)} ({percent(prize.stop * (1 - prize.stop) ** n)})"
            for n in range(3)
        )
        return f"{', '.join(rounds)}, and so on without end"
    return prize if isinstance(prize, str) else money(prize, unit)


def prospects(outcome: Outcome, unit: str) -> str:
    """The overall chance of each prize."""
    overall = chances(outcome)
    if len(overall) == 1:
        [prize] = overall
        return prize_name(prize, unit) + ("" if isinstance(prize, Series) else " for certain")
    parts = [
        f"[{prize_name(prize, unit)}] ({percent(chance)})"
        if isinstance(prize, Series)
        else f"{prize_name(prize, unit)} ({percent(chance)})"
        for prize, chance in overall.items()
    ]
    if len(parts) > MOST_SHOWN:
        parts[MOST_SHOWN - 1 :] = [f"and {len(parts) - MOST_SHOWN + 1:,} more prizes"]
    return ", ".join(parts)


def percent(chance: Fraction) -> str:
    if 10**10 % chance.denominator == 0:
        return f"{numeral(100 * chance)}%"
    return str(chance) if chance.denominator < 10**6 else f"about {float(100 * chance):.6g}%"


def amount(number: Number, unit: str) -> str:
    """To the cent, or to three digits if it is very small."""
    if math.isinf(number):
        return "infinite" if number > 0 else "minus infinite"
    rounded = round(float(number), 2) if abs(float(number)) >= 0.1 else float(f"{float(number):.3g}")
    words = money(rounded, unit)
    digits = numeral(abs(rounded))
    in_dimes = unit and not unit[0].isalpha() and digits[-2:-1] == "."
    return words + "0" if in_dimes else words


def exact(number: Number | None) -> str | None:
    """As a fraction, if it is known as one."""
    return str(number) if isinstance(number, Fraction) and number.denominator < 10**1000 else None
