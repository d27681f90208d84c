"""A line of play, and the layouts in which it works, as a bridge book would put them."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby

from cardsearch.tricks.belief.lines.kinds import Claim, Fact, Kind, Kinds
from cardsearch.tricks.belief.lines.playouts import TEN
from cardsearch.tricks.belief.lines.steps import Act, Step
from cardsearch.tricks.belief.lines.story import Fork, Part, Regain, Sighting, Sign, Story
from cardsearch.tricks.cards import Hand, Seat, Suit, card_symbol, cards_in, place_of
from cardsearch.tricks.evidence import listed
from cardsearch.tricks.objectives import target
from cardsearch.tricks.rules import TRICK
from cardsearch.tricks.view import View

MOST_SENTENCES = 5
MOST_CLAUSES = 4

_NUMBERS = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
_NUMBERS += ["thirteen"]
_REGAINED = "when you regain the lead, "
_DEPENDS = "The rest depends on the defenders' cards"
_MAY_VARY = "That is the main line: some of the defenders' cards call for a change"
_VARIES_AND_DEPENDS = "That is the usual start, and the rest depends on the defenders' cards"


def story_text(view: View, story: Story) -> str:
    """At most five sentences."""
    if not story.parts and not story.choices and story.play == view.layout.play:
        made = view.layout.play.won_by(view.mover.side) >= target(view)
        return "The contract is already made." if made else "No line was found that makes the contract."
    sentences = list(_sentences(view, story.parts))
    last = story.parts[-1] if story.parts else None
    closing = [] if story.exact else [_MAY_VARY]
    depends = _DEPENDS if story.exact else _VARIES_AND_DEPENDS
    if not (isinstance(last, Step) and last.act is Act.CLAIM):
        choices = [_clause(view, step) for step in story.choices]
        closing = [f"{depends}: you may {listed(choices, 'or')}" if choices else depends]
    if len(sentences + closing) > MOST_SENTENCES:
        sentences, closing = sentences[: MOST_SENTENCES - 1], [depends]
    return " ".join(f"{sentence[0].upper()}{sentence[1:]}." for sentence in sentences + closing)


def _sentences(view: View, parts: Sequence[Part]) -> Iterator[str]:
    """A fork and what to do otherwise share a sentence, where both are short."""
    opening, fork, steps = "", "", list[Step]()
    for part in (*parts, None):
        if isinstance(part, Step):
            steps.append(part)
            continue
        clauses = _clauses(view, steps)
        if steps and view.layout.play.trick and steps[0] is parts[0] and len(clauses) > MOST_CLAUSES - 1:
            yield clauses.pop(0)
        size = math.ceil(len(clauses) / math.ceil(len(clauses) / MOST_CLAUSES)) if clauses else 1
        for start in range(0, len(clauses), size):
            yield ("then " if start else f"{fork}; otherwise " if fork else opening) + _joined(
                clauses[start : start + size]
            )
            opening = fork = ""
        if isinstance(part, Fork) and (part.seen[0].sign is Sign.CONTINUED or _rises(part)):
            yield _fork(view, part)
            opening = "otherwise " * _rises(part)
        elif isinstance(part, Fork):
            opening = _REGAINED.replace(",", ":") if opening == _REGAINED else ""
            fork = f"{fork}; {_fork(view, part)}" if fork else opening + _fork(view, part)
        elif isinstance(part, Regain) and opening != "otherwise ":
            opening = _REGAINED if part.certain else "when next on lead, "
        steps = []
    if fork:
        yield fork


def _rises(fork: Fork) -> bool:
    return bool(fork.steps) and fork.steps[0].act is Act.RISE


def _fork(view: View, fork: Fork) -> str:
    clauses = _clauses(view, fork.steps)
    if len(clauses) > 1 and fork.steps[-1].act is Act.CLAIM:
        clauses.pop()
    fallen = sum(seen.cards for seen in fork.seen)
    signs = [f"{_named(fallen, 'or')} has appeared"] if fallen else []
    signs += [_seen(view, seen) for seen in fork.seen if not seen.cards]
    then = _joined(clauses[:MOST_CLAUSES]) if clauses else "change course"
    later = "regain the lead and " * (fork.seen[0].sign is Sign.LOST)
    return f"if {listed(signs, 'or')}, {'as a rule ' * (not fork.exact)}{later}{then}"


def _seen(view: View, seen: Sighting) -> str:
    assert seen.suit is not None
    suit = _plural(view, seen.suit)
    if seen.sign is Sign.LOST:
        return f"that {suit[:-1]} loses"
    if seen.sign is Sign.SHOWED_OUT:
        return f"{'a defender' if seen.seat is None else seen.seat.word} shows out in {suit}"
    return f"they continue {suit}" if seen.sign is Sign.CONTINUED else f"the defenders have no {suit} left"


def _joined(clauses: Sequence[str]) -> str:
    *most, last = clauses
    if most and (len(most) > 1 or any(" and " in clause or "," in clause for clause in clauses)):
        return f"{', '.join(most)}, and {last}"
    return listed(clauses)


def _clauses(view: View, steps: Sequence[Step]) -> list[str]:
    """Winners cashed one after another share a verb."""
    clauses: list[str] = []
    for plain, group in groupby(steps, key=lambda step: step.act is Act.CASH and not step.discards):
        if plain:
            clauses.append(f"cash {listed(_winners(view, step) for step in group)}")
        else:
            for step in group:
                clause = _clause(view, step)
                clauses.append(_again(clause) if clause in clauses or _again(clause) in clauses else clause)
    return clauses


def _again(clause: str) -> str:
    if clause.startswith("play on"):
        return clause.replace("play on", "continue")
    return clause.replace(" a ", " another ", 1) if " a " in clause else f"{clause} again"


def _clause(view: View, step: Step) -> str:
    if step.suit is None:
        return "cash your winners"
    suit, one = _plural(view, step.suit), _counted(view, step.suit, 1)
    card = _named(step.cards) if step.cards else ""
    hand, through = _hand(view, step.seat), f"through {step.seat.word}" if step.seat is not None else ""
    thrown = [_counted(view, each, step.discards.count(each)) for each in dict.fromkeys(step.discards)]
    discarding = f", discarding {listed(thrown)}" if thrown else ""
    match step.act:
        case Act.WIN:
            return f"win {card}" if card else f"win in {hand}"
        case Act.TRY:
            return f"play {card}" if card else f"cover in {hand}"
        case Act.HOLD_UP:
            return f"duck the {suit[:-1]}"
        case Act.FOLLOW:
            lowest = any(
                1 << (view.layout.held(seat) & step.suit.cards).bit_length() == 2 * step.cards for seat in Seat
            )
            return "play low" if lowest and card else f"play {card}" if card else "follow suit"
        case Act.TRUMP:
            return f"ruff in {hand}"
        case Act.THROW:
            return f"discard {listed(thrown)}" if thrown else "discard"
        case Act.RISE:
            return f"go up with {card}" if card else "go up with a winner"
        case Act.CASH:
            return f"cash {_winners(view, step)}{discarding}"
        case Act.CROSS:
            return (f"cross to {card}" if card else f"cross to {hand} in {suit}") + discarding
        case Act.DRAW:
            return "draw trumps"
        case Act.FINESSE if not through:
            return f"finesse in {suit}, one way or the other according to the cards you have seen"
        case Act.FINESSE:
            return f"finesse {card}" if card else f"finesse in {suit} {through}"
        case Act.RUN:
            return f"run {card}" if card else _clause(view, step._replace(act=Act.FINESSE))
        case Act.MARKED_FINESSE:
            return f"take the marked finesse in {suit}"
        case Act.RUFFING_FINESSE:
            return f"take the ruffing finesse in {suit}"
        case Act.TOWARDS:
            return f"lead towards {card}" if card else f"lead towards an honour in {suit}"
        case Act.DRIVE_OUT:
            return f"drive out {_named(step.cards, 'or')}" if card else f"force out a top {suit[:-1]}"
        case Act.DUCK:
            return f"duck {one}"
        case Act.THROW_IN:
            return f"exit with {one}{discarding}{',' * bool(thrown)} for a throw-in"
        case Act.PLAY_ON:
            return f"play on {suit}"
        case Act.RUFF:
            return f"ruff {one} in {hand}" if step.seat is not None else f"ruff {one}"
        case Act.CONCEDE if card:
            return f"lead {card}"
        case _:
            return f"give up {one}{discarding}"


def _winners(view: View, step: Step) -> str:
    assert step.suit is not None
    cards = list(cards_in(step.cards))
    if len(cards) == step.times <= 2 and place_of(cards[-1]) <= TEN:
        return f"the {card_symbol(cards[0])}{''.join(card_symbol(card)[1:] for card in cards[1:])}"
    if step.suit == view.layout.play.trump:
        return "a round of trumps" if step.times == 1 else f"{_NUMBERS[step.times]} rounds of trumps"
    return _counted(view, step.suit, step.times)


def _hand(view: View, seat: Seat | None) -> str:
    return "dummy" if seat == view.stakes.dummy else "hand"


def _plural(view: View, suit: Suit) -> str:
    return "trumps" if suit == view.layout.play.trump else suit.word


def _counted(view: View, suit: Suit, number: int, one: str = "a") -> str:
    return f"{one} {_plural(view, suit)[:-1]}" if number == 1 else f"{_NUMBERS[number]} {_plural(view, suit)}"


def _named(cards: Hand, conjunction: str = "and") -> str:
    return f"the {listed(map(card_symbol, cards_in(cards)), conjunction)}"


def kinds_text(view: View, kinds: Kinds) -> list[str]:
    """A sentence for each kind. Each chance leaves out the entries before it."""
    entries = [_kind(view, kind, bool(place)) for place, kind in enumerate(kinds.listed)]
    if kinds.rest:
        entries.append(
            f"Other layouts add {_percent(kinds.rest)}."
            if entries
            else f"The layouts that it wins ({_percent(kinds.rest)}) have no short description."
        )
    return entries


def _kind(view: View, kind: Kind, later: bool) -> str:
    if not kind.facts:
        return "It makes on any layout that fits the evidence."
    facts: list[str] = []
    for seat, group in groupby(kind.facts, key=lambda fact: fact.seat):
        own = [_fact(view, fact) for fact in group]
        facts += own if seat is None else [f"{seat.word} {'started with' if _late(view) else 'has'} {listed(own)}"]
    text, often = _joined(facts), "nearly always" if kind.rate >= 0.95 else "usually"
    rate = "always makes" if kind.rate == 1 else f"{often} makes ({math.floor(100 * kind.rate)} times in 100)"
    return f"{text[0].upper()}{text[1:]}: {rate}, worth {'a further ' * later}{_percent(kind.chance)}."


def _late(view: View) -> bool:
    """Once tricks have been played, the words must say that a fact is about the original hands."""
    return len(view.layout.play.cards) >= TRICK


def _fact(view: View, fact: Fact) -> str:
    """A clause or, for a fact about one seat, what that seat has."""
    size, suit = fact.cards.bit_count(), _plural(view, fact.suit)
    are, was = ("were", "was") if _late(view) else ("are", "is")
    if fact.claim is Claim.BREAK:
        worst = f"{fact.most}-{size - fact.most}"
        if fact.least == fact.most:
            return f"{suit} {are} {worst}"
        return f"{suit} {are} not {size}-0" if fact.most == size - 1 else f"{suit} {are} no worse than {worst}"
    if fact.claim is Claim.DROPS:
        short = "singleton" if fact.most == 1 else "singleton or doubleton"
        return f"{_named(fact.cards)} {was} {short}"
    if fact.seat is None:
        return f"{_named(fact.cards)} are in different hands"
    if fact.claim is Claim.HOLDS:
        if 1 < fact.least < size:
            return f"at least {_NUMBERS[fact.least]} of {_named(fact.cards)}"
        return _named(fact.cards, "and" if fact.least == size else "or")
    most = _counted(view, fact.suit, fact.most, "one")
    if fact.least == fact.most:
        length = f"exactly {most}" if fact.most else most
    elif fact.most == size:
        length = f"at least {_counted(view, fact.suit, fact.least, 'one')}"
    else:
        length = f"{_NUMBERS[fact.least]} or {most}" if fact.least else f"at most {most}"
    return length


def _percent(chance: float) -> str:
    if chance < 0.001:
        return "under 0.1%"
    return "over 99.9%" if chance > 0.999 else f"{chance:.0%}" if 0.01 <= chance <= 0.99 else f"{chance:.1%}"
