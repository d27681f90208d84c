"""Someone who reads a story, and watches the cards to see whether declarer does as it says."""

from collections import Counter, defaultdict
from itertools import combinations

from cardsearch.tricks.belief.lines.telling.milestones import Often
from cardsearch.tricks.belief.lines.telling.playouts import played_out
from cardsearch.tricks.belief.lines.telling.records import Sign
from cardsearch.tricks.belief.lines.telling.steps import FINESSES, WINNERS, Act
from cardsearch.tricks.cards import cards_above, cards_in, hand_of, suit_of
from cardsearch.tricks.rules import winning_turn


def verdicts(line, story, deals):
    """For each thing that the story says, and how often it says so: whether it held in each deal where it applies."""
    found = defaultdict(list)
    for deal in deals:
        for claim, often, held in Reader(line.view, played_out(line, tuple(deal))).check(story):
            found[claim, often].append(bool(held))
    return found


class Reader:
    def __init__(self, view, play):
        self.view, self.play = view, play
        self.numbers = range(len(view.layout.play.tricks), len(play.tricks))
        self.led = [number for number in self.numbers if play.leaders[number] in view.controlled]

    def check(self, story):
        for number, step in zip(self.numbers, story.opening, strict=False):
            if suit_of(self.play.tricks[number][0]) == step.suit:
                yield (step, number), Often.ALWAYS, self.replies(step, number)
        for fork in filter(None, (story.bad_break, story.fallback)):
            if (number := self.seen(fork.seen)) is not None:
                yield from self.follows(fork.milestones, fork.seen, number)
                if fork is story.bad_break:
                    return
        yield from self.follows(story.ordered)
        for milestone in story.others:
            yield from self.follows([milestone])
        if story.claim:
            told = (*story.ordered, *story.others, *(story.fallback.milestones if story.fallback else ()))
            suits = {each.step.suit for each in told if each.step.act not in WINNERS}
            rest = [number for number in self.led if suit_of(self.play.tricks[number][0]) not in suits]
            yield "claim", Often.ALWAYS, all(self.is_winner(number) or self.is_marked(number) for number in rest)
        won = [self.play.tricks[n] for n in self.numbers if self.play.leaders[n + 1] in self.view.controlled]
        taken = Counter(suit_of(trick[winning_turn(trick, self.play.trump)]) for trick in won)
        sure = Counter(dict(story.tricks.sure))
        yield "tricks", story.tricks.often, sure <= taken and set(taken - sure) <= set(story.tricks.spare)

    def follows(self, milestones, seen=None, since=0):
        found = {}
        for step, often, *_ in milestones:
            numbers = [number for number in self.numbers if number >= since and self.matches(step, number)]
            plain = [number for number in numbers if step.act not in FINESSES or not self.is_winner(number)]
            numbers = (plain if len(plain) >= step.times else numbers)[: step.times]
            cards = hand_of(card for number in numbers for card in self.play.tricks[number])
            done = len(numbers) == step.times and not (step.act is Act.CASH and step.cards & ~cards)
            found |= {step: numbers} if done else {}
            yield (step, seen), often, done or self.needless(step, since)
        for first, second in combinations(found, 2):
            if not first.act is second.act is Act.CASH:
                yield (first, "before", second), Often.ALWAYS, found[first][-1] <= found[second][0]

    def needless(self, step, since):
        if step.act is Act.LEAVE:
            return not any(self.matches(step._replace(act=Act.DRAW), number) for number in self.led)
        if step.act is Act.MARKED_FINESSE:  # Nobody finesses once the honour has fallen.
            return not self.theirs(since + 1, step.suit) >> next(cards_in(self.theirs(0, step.suit))) & 1
        return step.act is Act.DRIVE_OUT and step.cards & self.play.played

    def seen(self, sighting):
        """The trick in which it is seen."""
        rounds = [number for number in self.numbers if self.suit(number) == sighting.suit]
        if sighting.sign is Sign.NO_DROP:
            cashed = [number for number in rounds if number in self.led and self.is_winner(number)]
            last = cashed[sighting.rounds - 1 : sighting.rounds]
            return next((n for n in last if self.theirs(n + 1, sighting.suit) & sighting.cards), None)
        if sighting.sign is Sign.LOSES:
            tried = [number for number in rounds if number in self.led and not self.is_winner(number)]
            return next((n for n in tried[:1] if self.play.leaders[n + 1] not in self.view.controlled), None)
        seats = [seat for seat in self.view.layout.hidden if sighting.seat in (None, seat)]
        for number in rounds[:1] if sighting.sign is Sign.VOID else rounds:
            if any(sighting.suit in self.play.first(4 * number + 4).voids(seat) for seat in seats):
                return number if self.theirs(number + 1, sighting.suit) else None
        return None

    def suit(self, number):
        return suit_of(self.play.tricks[number][0])

    def theirs(self, number, suit):
        return self.view.layout.unseen & suit.cards & ~hand_of(self.play.cards[: 4 * number])

    def is_winner(self, number):
        led, _, third, _ = self.play.tricks[number]
        if suit_of(third) != suit_of(led):
            return suit_of(third) != self.play.trump and not self.theirs(number, suit_of(led)) & cards_above(led)
        return not self.theirs(number, suit_of(led)) & cards_above(min(led, third))

    def is_marked(self, number):
        """Whether fourth hand is known to be void, and third hand wins."""
        leader = self.play.leaders[number]
        void = self.suit(number) in self.play.first(4 * number).voids(leader.after(3))
        return void and self.play.leaders[number + 1] == leader.partner

    def shown(self, number, seat):
        """The cards in other suits that a defender is known to have had, as a trick begins."""
        before = self.play.first(4 * number)
        known = before.played_by(seat) | sum(self.theirs(number, suit) for suit in before.voids(seat.partner))
        return (known & ~self.suit(number).cards).bit_count()

    def replies(self, step, number):
        winner = self.play.leaders[number + 1]
        outcome = {Act.WIN: winner == step.seat, Act.HOLD_UP: winner in self.view.layout.hidden}
        return not step.cards & ~hand_of(self.play.tricks[number]) and outcome.get(step.act, True)

    def matches(self, step, number):
        led, second, third, _ = trick = self.play.tricks[number]
        leader, suit, theirs = self.play.leaders[number], suit_of(led), self.theirs(number, step.suit)
        if step.act is Act.RUFF and suit == step.suit:
            late = number in self.led or 4 * number >= len(self.view.layout.play.cards)
            return late and suit_of(trick[(step.seat - leader) % 4]) == self.play.trump
        if suit != step.suit or number not in self.led or step.act is Act.LEAVE:
            return False
        if step.act is Act.DRAW:
            return theirs and not self.theirs(number + 1, suit)
        if step.discard not in (None, suit_of(third)) or (suit_of(third) == self.play.trump != suit):
            return step.act is Act.RUFFING_FINESSE and suit_of(second) == suit and second < led
        if step.act in (Act.CASH, Act.DISCARD, Act.RISE):
            return self.is_winner(number) and (step.act is Act.CASH or not step.cards & ~hand_of(trick))
        if step.seat not in (None, leader.after()):
            return False
        if step.act is Act.COUNTED_FINESSE and self.shown(number, leader.after()) > self.shown(number, leader.after(3)):
            return False
        surprise = suit_of(second) != suit and suit not in self.play.first(4 * number).voids(leader.after())
        high = suit_of(second) == suit and second < min(led, max(cards_in(theirs)))
        high = high and (second < min(cards_in(step.cards), default=64) or not self.is_winner(number))
        if step.act is not Act.THROW_IN and theirs & cards_above(led) and (surprise or high):
            return True  # A plan may change when second hand shows out or plays high.
        named = step.act is Act.DRIVE_OUT or not step.cards & ~hand_of(trick)
        hopeful = step.act not in FINESSES or theirs & ~cards_above(min(led, third))
        return named and hopeful and not self.is_winner(number)
