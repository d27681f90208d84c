"""A line of play, and the layouts in which it works, as a bridge book would put them."""

import math
from collections.abc import Sequence
from itertools import groupby, pairwise

from cardsearch.tricks.belief.lines.telling.kinds import Claim, Fact, Kind, Kinds
from cardsearch.tricks.belief.lines.telling.milestones import Milestone, Often
from cardsearch.tricks.belief.lines.telling.playouts import TEN
from cardsearch.tricks.belief.lines.telling.records import SHORT_ENDING, Sighting, Sign
from cardsearch.tricks.belief.lines.telling.steps import WINNERS, Act, Step
from cardsearch.tricks.belief.lines.telling.story import Fork, Story, Tricks
from cardsearch.tricks.cards import Hand, Seat, Suit, card_symbol, cards_in, place_of
from cardsearch.tricks.evidence import listed
from cardsearch.tricks.objectives import target
from cardsearch.tricks.rules import TRICK
from cardsearch.tricks.view import View

MOST_SENTENCES = 5

_NUMBERS = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
_NUMBERS += ["thirteen"]
_SHORT_CLAUSE = 60
_CLAIM = "then cash your winners"


def story_text(view: View, story: Story) -> str:
    """At most five sentences."""
    if story.tricks is None:
        made = view.layout.play.won_by(view.mover.side) >= target(view)
        return "The contract is already made." if made else "No line was found that makes the contract."
    opening, plan = _opening(view, story.opening), _clauses(view, story.ordered)
    middle = [_others(view, story), _fork(view, story, story.fallback)]
    ending = _ending(view, story, story.tricks)
    if view.layout.tricks_left <= SHORT_ENDING and len(plan) > 1 and story.ordered[0].loses:
        plan[1] = f"later {plan[1]}"
    if ending == _CLAIM and not any(middle) and all(each.step.act in WINNERS for each in story.ordered):
        other = bool(plan) and plan[-1].startswith("cash")
        plan, ending = [*plan, "then your other winners" if other else "cash your winners"], ""
    rest = [each for each in (*middle, ending, _fork(view, story, story.bad_break)) if each]
    if opening.startswith("win") and len(story.opening) == 1 and len(_joined(plan)) < _SHORT_CLAUSE:
        opening, plan = "", [opening, *plan]
    first = [each for each in (opening, _joined(plan)) if each]
    sentences = [*first, *rest] if len(first + rest) <= MOST_SENTENCES else ["; then ".join(first), *rest]
    return " ".join(f"{sentence[0].upper()}{sentence[1:]}." for sentence in sentences)


def _opening(view: View, steps: Sequence[Step]) -> str:
    if len(steps) > 1:
        again = "duck again" if steps[1].act is Act.HOLD_UP else _reply(view, steps[1])
        return f"{_reply(view, steps[0])}, and if they continue {_plural(view, steps[0].suit)}, {again}"
    return _reply(view, steps[0]) if steps else ""


def _reply(view: View, step: Step) -> str:
    """Declarer's play to a trick that is under way."""
    seat = view.mover if step.seat is None else step.seat
    hand, held = _hand(view, seat), view.layout.held(seat) & step.suit.cards
    card = _named(step.cards) if step.cards else ""
    owned = card.replace("the", "dummy's") if hand == "dummy" else f"{card} from hand"
    match step.act:
        case Act.WIN:
            return f"win {card} in {hand}" if card else f"win in {hand}"
        case Act.HOLD_UP:
            return f"duck the {_plural(view, step.suit)[:-1]}" + " in both hands" * (len(view.layout.play.trick) == 1)
        case Act.RUFF:
            return f"ruff in {hand}"
        case Act.THROW:
            return f"discard {'' if step.discard is None else _counted(view, step.discard, 1) + ' '}from {hand}"
    if not card:
        return f"cover in {hand}" if step.act is Act.TRY else f"follow suit from {hand}"
    if not _honours(step.cards) and held < 2 * step.cards:
        return f"play low from {hand}"
    highest = _honours(step.cards) and held != step.cards == held & -held
    return f"{'put up' if highest and step.act is Act.TRY else 'play'} {owned}"


def _others(view: View, story: Story) -> str:
    """The milestones that keep to no order."""
    usual = _joined(_clauses(view, [each for each in story.others if each.often >= Often.USUALLY]))
    maybe = " or ".join(_clause(view, each) for each in story.others if each.often < Often.USUALLY)
    if usual:
        when = "along the way, " if story.ordered else "in some order, " * (" and " in usual)
        return f"{when}{usual}{'; you may also ' * bool(maybe)}{maybe}"
    return maybe and f"depending on the cards, you may {'also ' * bool(story.ordered)}{maybe}"


def _fork(view: View, story: Story, fork: Fork | None) -> str:
    if fork is None:
        return ""
    steps = _joined(_clauses(view, fork.milestones)).replace(f"finesse in {_plural(view, fork.seen.suit)}", "finesse")
    return f"if {_seen(view, story, fork.seen)}, {steps}"


def _seen(view: View, story: Story, seen: Sighting) -> str:
    suit, who = _plural(view, seen.suit), "a defender" if seen.seat is None else seen.seat.word
    match seen.sign:
        case Sign.SHOWS_OUT:
            return f"{who} shows out in {suit}"
        case Sign.VOID:
            return f"{who} shows out on the first {suit[:-1]}"
        case Sign.LOSES:
            return f"the {suit[:-1]} finesse loses"
    told = any(each.step[:2] == (Act.CASH, seen.suit) and each.most == seen.rounds for each in story.ordered)
    rounds = " on the first round" if seen.rounds == 1 else f" in {_NUMBERS[seen.rounds]} rounds"
    return f"{_named(seen.cards)} does not drop{rounds * (not told)}"


def _ending(view: View, story: Story, tricks: Tricks) -> str:
    """A claim, a count of the tricks, or both."""
    if story.claim and story.ordered and story.ordered[-1].loses and not (story.others or story.fallback):
        claim = "when you regain the lead, cash your winners"
    else:
        claim = _CLAIM * story.claim
    obvious = view.layout.tricks_left <= SHORT_ENDING or any(each.step.act is Act.THROW_IN for each in story.ordered)
    if claim and (obvious or tricks.spare or _late(view)):
        return claim
    need, trump = target(view) - view.layout.play.won_by(view.mover.side), view.layout.play.trump
    sources = [
        f"{_NUMBERS[number]} trump trick{'s' * (number > 1)}" if suit == trump else _counted(view, suit, number)
        for suit, number in sorted(tricks.sure, key=lambda pair: pair[0] != trump)
    ]
    if more := need - sum(number for _, number in tricks.sure):
        suits = listed([_plural(view, suit) for suit in tricks.spare], "or")
        where = f"in {suits}" if len(tricks.spare) < len(Suit) else "as the cards lie"
        sources.append(f"{_NUMBERS[more]} {'more' if sources else 'trick' + 's' * (more > 1)} {where}")
    usually = "usually " * (tricks.often < Often.ALWAYS)
    if claim:
        return f"{claim}, {usually}for a total of {listed(sources)}"
    return f"{'from here' if _late(view) else 'in all'} you {usually}take {listed(sources)}"


def _joined(clauses: Sequence[str]) -> str:
    if len(clauses) > 2 or (len(clauses) == 2 and any(" and " in clause or "," in clause for clause in clauses)):
        return f"{', '.join(clauses[:-1])}, and {clauses[-1]}"
    return " and ".join(clauses)


def _clauses(view: View, milestones: Sequence[Milestone]) -> list[str]:
    """Winners cashed one after another share a verb, and several usual steps share a hedge."""
    drawing = {first for first, second in pairwise(milestones) if second.step[:2] == (Act.DRAW, first.step.suit)}
    kept = [each for each in milestones if each.step.act is not Act.CASH or each not in drawing]
    clauses, hedged = list[str](), list[int]()
    for cashing, group in groupby(kept, key=lambda each: each.step.act is Act.CASH):
        own = list(group)
        for together in [own] if cashing else [[each] for each in own]:
            hedged += [len(clauses)] * any(each.often < Often.ALWAYS for each in together)
            winners = (_winners(view, each.step) for each in together)
            clauses.append(f"cash {listed(winners)}" if cashing else _clause(view, together[0]))
    if hedged:
        hedge = "usually" if len(hedged) == 1 and hedged[0] else "you will usually"
        end = hedged[0] + 1 if len(hedged) == 1 else len(clauses)
        clauses[hedged[0] : end] = [f"{hedge} {_joined(clauses[hedged[0] : end])}"]
    return clauses


def _clause(view: View, milestone: Milestone) -> str:
    step, more = milestone.step, milestone.most > milestone.step.times
    suit, some = _plural(view, step.suit), _counted(view, step.suit, step.times)
    if more:
        link = "or" if milestone.most == step.times + 1 else "to"
        some = f"{_NUMBERS[step.times]} {link} {_counted(view, step.suit, milestone.most)}"
    card = _named(step.cards) if step.cards else ""
    through = "" if step.seat is None else f" through {step.seat.word}"
    again = ("", "", " twice")[step.times] if step.times < 3 else f" {_NUMBERS[step.times]} times"
    repeat = " (again if need be)" * more
    aim = " to set up the suit" * milestone.sets_up
    thrown = "" if step.discard is None else _counted(view, step.discard, step.times)
    match step.act:
        case Act.RISE:
            return f"go up with {card or 'a winner'}"
        case Act.DISCARD:
            return f"discard {thrown} on {card if card and _honours(step.cards) else 'the ' + suit}"
        case Act.DRAW:
            return "draw trumps"
        case Act.LEAVE:
            return "leave the last trump out"
        case Act.FINESSE:
            return (f"finesse {card}" if card else f"finesse{again} in {suit}{through}") + repeat
        case Act.RUN:
            return f"run {card}{through}{repeat}"
        case Act.COUNTED_FINESSE:
            return f"finesse in {suit} through the defender who has shown fewer cards in the other suits"
        case Act.MARKED_FINESSE:
            return f"take the marked finesse in {suit}"
        case Act.RUFFING_FINESSE:
            return f"take the ruffing finesse in {suit}{through}"
        case Act.TOWARDS:
            return f"lead{again} towards {card or 'an honour in ' + suit}{repeat}{aim}"
        case Act.DRIVE_OUT:
            return f"drive out {_named(step.cards, 'or')}" if card else f"force out the top {suit}"
        case Act.DUCK:
            return f"duck {some}{aim}"
        case Act.THROW_IN:
            return f"exit with {some}{f', discarding {thrown},' * bool(thrown)} for a throw-in"
        case Act.PLAY_ON if not milestone.loses:
            return f"set up the {suit}" if milestone.sets_up else f"play on {suit}"
        case Act.RUFF:
            return f"ruff {some} in {_hand(view, step.seat)}{aim}"
        case Act.CONCEDE if card:
            return f"lead {card}"
        case _:
            return f"give up {some}" + (f", discarding {thrown}" if thrown else aim)


def _winners(view: View, step: Step) -> str:
    cards = list(cards_in(step.cards))
    if len(cards) == step.times <= 2 and _honours(step.cards):
        return f"the {card_symbol(cards[0])}{''.join(card_symbol(card)[1:] for card in cards[1:])}"
    if step.suit == view.layout.play.trump:
        return "a round of trumps" if step.times == 1 else f"{_NUMBERS[step.times]} rounds of trumps"
    return _counted(view, step.suit, step.times).replace(" ", " top " if step.times <= 2 else " ")


def _honours(cards: Hand) -> bool:
    return place_of(cards.bit_length() - 1) <= TEN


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
        if fact.seat is not None:
            return f"the singleton {_named(fact.cards)[4:]}"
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
