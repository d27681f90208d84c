"""What declarer does at each trick, in a player's terms: a finesse, a duck, a ruff. Only public cards decide it."""

from enum import Enum, auto
from typing import NamedTuple

from cardsearch.tricks.belief.lines.line import Line
from cardsearch.tricks.belief.lines.telling.playouts import TEN
from cardsearch.tricks.cards import Card, Hand, Seat, Suit, cards_above, cards_in, hand_of, place_of, suit_of
from cardsearch.tricks.rules import TRICK, CardTable, Play, winning_turn


class Act(Enum):
    # In answer to a defender's card.
    WIN = auto()
    TRY = auto()
    """Play a card that may be beaten."""
    HOLD_UP = auto()
    FOLLOW = auto()
    THROW = auto()
    RISE = auto()
    """Win the trick after all, in place of the step before, as second hand has shown out."""
    # On lead, with winners.
    CASH = auto()
    DISCARD = auto()
    """Throw a loser on a winner."""
    DRAW = auto()
    """Lead the round of trumps that leaves the defenders with none."""
    LEAVE = auto()
    """Make the contract without that."""
    # On lead, ready to lose the trick.
    FINESSE = auto()
    RUN = auto()
    """Finesse by leading the card."""
    COUNTED_FINESSE = auto()
    """Finesse through the defender who has shown no more cards in other suits. A seat is named if it has fewer."""
    MARKED_FINESSE = auto()
    RUFFING_FINESSE = auto()
    TOWARDS = auto()
    DRIVE_OUT = auto()
    DUCK = auto()
    CONCEDE = auto()
    LOSER_ON_LOSER = auto()
    THROW_IN = auto()
    PLAY_ON = auto()
    """Any of these."""
    # On anyone's lead.
    RUFF = auto()


WINNERS = (Act.CASH, Act.DISCARD, Act.DRAW, Act.LEAVE)
FINESSES = (Act.FINESSE, Act.RUN, Act.COUNTED_FINESSE)


class Step(NamedTuple):
    act: Act
    suit: Suit
    """The suit led."""
    seat: Seat | None = None
    """The hand that wins or ruffs, or the defender who plays second to a finesse or shows out."""
    cards: Hand = 0
    """The cards that it is named for: declarer's, or those to drive out."""
    times: int = 1
    discard: Suit | None = None

    @property
    def topic(self) -> tuple[object, ...]:
        """What the exact and the loose names of one play share."""
        detail = self.seat if self.act is Act.RUFF else self.discard if self.act is Act.DISCARD else None
        return Act.FINESSE if self.act in FINESSES else self.act, self.suit, detail


def reply(table: CardTable, trick: tuple[Card, ...]) -> Step:
    """Declarer's part, from `table` on, in a trick that a defender has led. `trick` is all of it."""
    play, suit = table.play, suit_of(trick[0])
    seats = {card: play.leader.after(place) for place, card in enumerate(trick)}
    ours = [card for card in trick[len(play.trick) :] if seats[card].side == play.mover.side]
    card = ours[winning_turn((trick[0], *ours), play.trump) - 1] if len(ours) > 1 else ours[0]
    if len(ours) > 1 and not winning_turn((trick[0], *ours), play.trump):
        card = next((each for each in ours if suit_of(each) == suit), ours[0])
    place = trick.index(card)
    heads = winning_turn(trick[: place + 1], play.trump) == place
    if suit_of(card) != suit:
        return Step(Act.RUFF if heads else Act.THROW, suit, seats[card], discard=None if heads else suit_of(card))
    if heads:
        sure = place == TRICK - 1 or not table.missing & cards_above(card)
        safe = sure and winning_turn(trick, play.trump) == place
        return Step(Act.WIN if safe else Act.TRY, suit, seats[card], 1 << card)
    best = trick[winning_turn(trick, play.trump)]
    later = sum(table.held(seats[each]) for each in ours)
    ducks = seats[best].side != play.mover.side and suit_of(best) == suit and later & cards_above(best)
    return Step(Act.HOLD_UP if ducks else Act.FOLLOW, suit, cards=1 << ours[0])


def lead(line: Line, play: Play, trick: tuple[Card, ...]) -> tuple[Step, Step | None]:
    """What declarer, on lead after `play`, means by a trick, and what is done instead if second hand shows out.

    The meaning is what would be played over a low card: a finesse is still one when the honour pops up.
    """
    table, (led, second, third, _) = line.view.layout.at(play), trick
    suit, meant = suit_of(led), None
    theirs = table.may_hold(play.leader.after()) & suit.cards
    low, unplayed = theirs.bit_length() - 1, len(play.cards) >= len(line.view.layout.play.cards)
    if unplayed and second != low and theirs & cards_above(led):
        meant = line.proof.planned(play.then(led, low))
    actual = _named(table, led, second, third)
    step = actual if meant is None else _named(table, led, low, meant)
    if step.act is Act.CASH:
        return actual, None
    rises = suit_of(second) != suit == suit_of(third) and actual.act is Act.CASH
    return step, Step(Act.RISE, suit, play.leader.after(), 1 << min(led, third)) if rises else None


def _named(table: CardTable, led: Card, second: Card, third: Card) -> Step:
    play, suit = table.play, suit_of(led)
    leader, theirs = play.leader, table.missing & suit.cards
    if suit_of(third) == play.trump != suit:
        return Step(Act.RUFF, suit, leader.partner)
    follows = suit_of(third) == suit
    card, discard = (min(led, third), None) if follows else (led, suit_of(third))
    higher, through = theirs & cards_above(card), leader.after()
    if not higher:
        return Step(Act.CASH, suit, leader if card == led else leader.partner, 1 << card, discard=discard)
    own = (table.held(leader) | table.held(leader.partner)) & suit.cards & ~hand_of((led, third))
    beaten = suit_of(second) == suit and second < card
    if not beaten and card == third and not table.may_hold(leader.after(3)) & suit.cards:
        return Step(Act.MARKED_FINESSE if own & cards_above(card) else Act.TOWARDS, suit, through, 1 << card)
    hopeful = not beaten and higher != theirs and higher.bit_count() <= 2 + (place_of(card) <= TEN + 1)
    tenace = own & cards_above(higher.bit_length() - 1)
    if hopeful and tenace and (card == third or tenace & table.held(leader.partner)):
        return Step(Act.RUN if card == led else Act.FINESSE, suit, through, 1 << card)
    equals = own & ~cards_above(higher.bit_length() - 1) & cards_above(next(cards_in(theirs & ~higher), card))
    ruffs = not follows and play.trump is not None and table.held(leader.partner) & play.trump.cards
    if hopeful and ruffs and equals:
        return Step(Act.RUFFING_FINESSE, suit, through, 1 << card)
    if hopeful and equals.bit_count() > (card == third) and not tenace:
        return Step(Act.DRIVE_OUT, suit, cards=higher)
    if hopeful and card == third and place_of(card) <= TEN:
        return Step(Act.TOWARDS, suit, through, 1 << card)
    if _endplays(table.at(play.then(led, second, third)), leader, suit):
        return Step(Act.THROW_IN, suit, discard=discard)
    if ruffs:
        return Step(Act.LOSER_ON_LOSER, suit, discard=discard)
    if card == led and place_of(card) < TEN:
        return Step(Act.CONCEDE, suit, cards=1 << card)
    return Step(Act.DUCK if own & cards_above(next(cards_in(theirs))) else Act.CONCEDE, suit)


def _endplays(table: CardTable, leader: Seat, led: Suit) -> bool:
    """Whether the suit led is finished with, and any other opens up a broken holding or gives a ruff and discard."""
    hands, trump = (table.held(leader), table.held(leader.partner)), table.play.trump
    own, ruffs = sum(hands), trump is not None and all(hand & trump.cards for hand in hands)

    def broken(suit: Suit) -> bool:
        top = next(cards_in(table.missing & suit.cards))
        rest = table.missing & suit.cards & ~(1 << top)
        below = own & suit.cards & ~cards_above(top) & (cards_above(next(cards_in(rest))) if rest else -1)
        rounds = max((hand & suit.cards).bit_count() for hand in hands)
        return bool(below) and rounds > max((own & cards_above(top)).bit_count(), 1)

    others = [suit for suit in Suit if suit != led and table.missing & suit.cards]
    held = [suit for suit in others if own & suit.cards]
    return not own & led.cards and bool(held or ruffs) and all(map(broken, held)) and (ruffs or trump is None)
