"""A decision in words: why some preferences break an axiom, and prizes, chances and amounts."""

import math
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction

from cardsearch.core.lottery import Lottery, Number, Outcome, Prize, Series, chances, money, numeral
from cardsearch.decisions.axioms import Axiom, Breach
from cardsearch.decisions.statements import AnyMix, Comparison, Preference, Relation
from cardsearch.results.page import Cell
from cardsearch.tricks.evidence import listed

MOST_SHOWN = 8
DEMANDS: Mapping[Axiom, str] = {
    Axiom.ORDERABILITY: "Of any two things, either one is better or they are just as good, and only one of these.",
    Axiom.TRANSITIVITY: "If A is at least as good as B, and B as C, then so is A as C; and better, if either step is.",
    Axiom.CONTINUITY: "If A > B > C, then at some chance a gamble between A and C is just as good as B.",
    Axiom.SUBSTITUTABILITY: "Swap a lottery's prize for one as good, and it stays as good; for a better, it improves.",
    Axiom.MONOTONICITY: "More chance of the better prize, and less of the worse, makes a better lottery.",
    Axiom.DECOMPOSABILITY: "Only the final chance of each prize matters, not the steps that lead to it.",
}
_IN_WORDS = {
    Relation.BETTER: "{} is better than {}",
    Relation.AT_LEAST: "{} is at least as good as {}",
    Relation.SAME: "{} is just as good as {}",
    Relation.INCOMPARABLE: "{} cannot be compared with {}",
}


def in_words(preference: Preference) -> str:
    return _IN_WORDS[preference.relation].format(preference.left.name, preference.right.name)


def explain(breach: Breach, unit: str) -> str:
    if breach.circle:
        return " ".join(_circle(breach))
    if breach.axiom is Axiom.ORDERABILITY:
        return "You decline to rank them. That is not indifference, and no utility can express it: numbers all compare."
    if breach.axiom is Axiom.CONTINUITY:
        return _jump(breach)
    return _shift(breach) if breach.axiom is Axiom.MONOTONICITY else _draw(breach, unit)


def _circle(breach: Breach) -> Iterator[str]:
    links = breach.circle
    chain = start = links[0].better.name
    for link, following in zip(links, (*links[1:], links[0]), strict=True):
        chain += f" {link.source.relation} {link.worse.name}"
        if link.worse.name != following.better.name:
            chain += f" ~ {following.better.name}"
            yield f"{link.worse.name} and {following.better.name} give the same prizes with the same chances."
    if any(not link.source.stated for link in links):
        yield "More money is better than less, unless the file says more_is_better = false."
    if len(links) == 1 and links[0].worse.name == start:
        yield "Nothing is better than itself."
    elif breach.axiom is Axiom.ORDERABILITY:
        yield f"You rank {start} and {links[0].worse.name} in two ways, and only one can hold."
    else:
        yield f"Your preferences run in a circle, {chain}, and make {start} better than itself."
    if breach.axiom is Axiom.TRANSITIVITY and all(link.source.relation is Relation.BETTER for link in links):
        yield "Someone could charge you a little for each trade up, and lead you round for ever."


def _jump(breach: Breach) -> str:
    """The proof used a statement about any mix at a chance of 0 or 1, where the mix is one of its parts."""
    mix, end = next(
        (side, item)
        for _, step in breach.draw
        for side in (step.source.left, step.source.right)
        if isinstance(side, AnyMix)
        for item in (step.better, step.worse)
        if item is side.first or item is side.second
    )
    other = mix.second if end is mix.first else mix.first
    return (
        f"You hold to your view of a mix of {mix.first.name} and {mix.second.name} however small the chance of "
        f"{other.name}. But as that chance shrinks, the mix comes as near as you like to {end.name} itself, which "
        f"you rank otherwise{_given_money(breach.draw)}. So your preference jumps at a chance of 0, and never passes "
        f"through indifference: any chance of {other.name} outweighs all else, and no finite utility does that."
    )


def _shift(breach: Breach) -> str:
    (weight, claim), *others = breach.draw
    moves = listed(f"{percent(share / weight)} from {step.worse.name} to {step.better.name}" for share, step in others)
    gain = "better than" if any(step.strict for _, step in others) else "at least as good as"
    return (
        f"{claim.worse.name} is {claim.better.name} with some chance moved: {moves}. No move is to anything worse"
        f"{_given_money(breach.draw)}. So {claim.worse.name} must be {gain} {claim.better.name}, and you say otherwise."
    )


def _draw(breach: Breach, unit: str) -> str:
    pairs = listed(f"{step.better.name} or {step.worse.name} (chance {_odds(share)})" for share, step in breach.draw)
    firsts = listed(step.better.name for _, step in breach.draw)
    seconds = listed(step.worse.name for _, step in breach.draw)
    both = prospects(Lottery(tuple((share, step.better.outcome) for share, step in breach.draw)), unit)
    return (
        f"Let a draw decide which choice you face: {pairs}. One plan takes {firsts}, and another takes {seconds}. "
        f"By your preferences{_given_money(breach.draw)} the first plan is never worse and sometimes better, so it "
        f"must be the better lottery. Yet multiply out the chances, and the two plans are the same lottery: {both}."
    )


def _given_money(draw: Iterable[tuple[Fraction, Comparison]]) -> str:
    return "" if all(step.source.stated for _, step in draw) else " (more money being better)"


def _odds(chance: Fraction) -> str:
    return str(chance) if chance.denominator < 1000 else percent(chance)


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


def amount(number: Number | None, unit: str) -> Cell:
    """An amount is shown to the cent, or to three digits if it is very small."""
    if number is None:
        return Cell(None, "undefined")
    if math.isinf(number):
        return Cell(number, "infinite" if number > 0 else "minus infinite")
    rounded = round(float(number), 2) if abs(float(number)) >= 0.1 else float(f"{float(number):.3g}")
    words = money(rounded, unit)
    digits = numeral(abs(rounded))
    in_dimes = unit and not unit[0].isalpha() and digits[-2:-1] == "."
    return Cell(number, words + "0" if in_dimes else words)


def exact(number: Number | None) -> str | None:
    """The number as a fraction, if it is known as one."""
    return str(number) if isinstance(number, Fraction) and number.denominator < 10**1000 else None
