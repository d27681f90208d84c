"""Someone who reads a story, and watches the cards to see whether declarer does as it says."""

from cardsearch.tricks.belief.lines.steps import Act, Step
from cardsearch.tricks.belief.lines.story import Fork, Sign
from cardsearch.tricks.cards import cards_above, cards_in, hand_of, suit_of

WINNERS = (Act.CASH, Act.CROSS, Act.DRAW)
REPLIES = (Act.WIN, Act.TRY, Act.HOLD_UP, Act.FOLLOW, Act.TRUMP, Act.THROW, Act.RISE)


class Reader:
    def __init__(self, view, play):
        self.view, self.play = view, play
        self.start = self.now = len(view.layout.play.tricks) + (view.layout.play.leader in view.layout.hidden)
        """The winners named since trick `start` have all been cashed before trick `now`."""
        self.used = set()

    def agrees(self, parts):
        for part in parts:
            if isinstance(part, Fork):
                if part.seen[0].sign is not Sign.CONTINUED and any(map(self.seen, part.seen)):
                    return self.agrees(part.steps)
            elif isinstance(part, Step) and not self.done(part):
                return False
        return True

    def seen(self, sighting):
        now = next((number for number in self.led() if number >= self.now), len(self.play.tricks))
        play, layout = self.play.first(4 * now), self.view.layout
        if sighting.sign is Sign.FELL:
            return bool(play.played & sighting.cards)
        if sighting.sign is Sign.CLEARED:
            return not layout.at(play).missing & sighting.suit.cards
        if sighting.sign is Sign.LOST:
            return self.play.leaders[self.start] in layout.hidden
        return any(sighting.suit in play.voids(seat) for seat in layout.hidden if sighting.seat in (None, seat))

    def led(self):
        return [n for n in range(self.start, len(self.play.tricks)) if self.play.leaders[n] in self.view.controlled]

    def theirs(self, number, suit):
        return self.view.layout.unseen & suit.cards & ~hand_of(self.play.cards[: 4 * number])

    def is_winner(self, number):
        led, _, third, _ = self.play.tricks[number]
        if suit_of(third) != suit_of(led):
            return suit_of(third) != self.play.trump and not self.theirs(number, suit_of(led)) & cards_above(led)
        return not self.theirs(number, suit_of(led)) & cards_above(min(led, third))

    def is_marked(self, number):
        """Whether fourth hand is known to be void, and third hand wins."""
        leader, suit = self.play.leaders[number], suit_of(self.play.tricks[number][0])
        return (
            suit in self.play.first(4 * number).voids(leader.after(3))
            and self.play.leaders[number + 1] == leader.partner
        )

    def done(self, step):
        if step.act in REPLIES:
            number = self.start - 1
            winner = self.play.leaders[number + 1]
            outcome = {Act.WIN: winner == step.seat, Act.HOLD_UP: winner in self.view.layout.hidden}
            return not step.cards & ~hand_of(self.play.tricks[number]) and outcome.get(step.act, True)
        if step.act is Act.CLAIM:
            return all(self.is_winner(number) or self.is_marked(number) for number in self.led())
        if step.act in WINNERS:
            return self.cashed(step)
        for number in self.led():
            if number >= self.now and self.matches(step, number):
                self.start = self.now = number + 1
                return True
            if not self.is_winner(number):
                return False
        return step.gist.act is Act.FINESSE  # Nobody finesses once the honour has fallen.

    def cashed(self, step):
        count, cards = 0, 0
        for number in self.led():
            trick = self.play.tricks[number]
            if not self.is_winner(number):
                return False
            if suit_of(trick[0]) == step.suit and number not in self.used:
                self.used.add(number)
                count, cards = count + 1, cards | hand_of(trick)
                drawn = step.act is not Act.DRAW or not self.theirs(number + 1, step.suit)
                if drawn and (step.act is Act.DRAW or (count >= step.times and not step.cards & ~cards)):
                    self.now = max(self.now, number + 1)
                    return True
        return step.act is Act.DRAW and not self.theirs(self.now, step.suit)

    def matches(self, step, number):
        led, second, third, _ = trick = self.play.tricks[number]
        leader = self.play.leaders[number]
        if suit_of(led) != step.suit:
            return False
        theirs, final = self.theirs(number, step.suit), step.act is Act.THROW_IN
        surprise = suit_of(second) != step.suit and step.suit not in self.play.first(4 * number).voids(leader.after())
        if surprise and not final and theirs & cards_above(led):
            return True  # A plan may change when second hand shows out.
        if step.act is Act.RUFF:
            return suit_of(third) == self.play.trump and step.seat in (None, leader.partner)
        if step.act in (Act.FINESSE, Act.RUN, Act.TOWARDS) and step.seat not in (None, leader.after()):
            return False
        high = suit_of(second) == step.suit and second < min(led, max(cards_in(theirs)))
        if high and not final and (second < min(cards_in(step.cards), default=64) or not self.is_winner(number)):
            return True  # A high card from second hand may be covered or left alone.
        named = step.act is Act.DRIVE_OUT or not step.cards & ~hand_of(trick)
        return named and not self.is_winner(number)
