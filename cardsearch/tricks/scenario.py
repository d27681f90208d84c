"""All that a source says about a position, checked once, and the part of it that the mover can see."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product
from statistics import multimode
from typing import NamedTuple

from cardsearch.core.errors import CardsearchError, caution, located
from cardsearch.tricks.auction import Auction
from cardsearch.tricks.cards import PACK, Hand, Seat, card_name, cards_in, hand_name, points_of, suit_of
from cardsearch.tricks.evidence import Constraint, Evidence, Inference, Shown
from cardsearch.tricks.rules import FULL_HAND, Play
from cardsearch.tricks.view import Layout, Objective, Stakes, View

NO_TARGET = 0
"""`Stakes.need` where the source names no number of tricks. Only objectives that count tricks allow it."""


class Printing(NamedTuple):
    """What a source says of the boards that `deal` prints. None is where it says nothing."""

    dealer: Seat | None = None
    vulnerable: frozenset[int] | None = None
    """Where there are stakes, theirs count instead."""
    boards: int | None = None

    def under(self, vulnerable: frozenset[int]) -> "Printing":
        """The same, where the position itself says who is vulnerable."""
        if self.vulnerable not in (None, vulnerable):
            caution("the script's `vulnerable` is ignored, since the position has its own.")
        return self._replace(vulnerable=vulnerable)


@dataclass(frozen=True)
class Scenario:
    """A position as its source gives it. It may hold hands that the mover cannot see; `view` drops them.

    Its play may be complete, as a review needs. Then `view`, `layout` and `deal` refuse, since no card is to come.
    """

    title: str
    hands: tuple[Hand | None, ...]
    """For each seat, North first, as they were before `play`; None where the source does not give one."""
    unseen: Hand
    """The cards shared by the hands that are not given."""
    play: Play
    stakes: Stakes | None
    """None where the source is evidence alone, to deal from."""
    objective: Objective
    evidence: Evidence
    source: str
    """Where this came from, for messages."""
    printing: Printing = Printing()  # noqa: RUF009 (a tuple)
    auction: Auction | None = None
    infer: bool | None = None
    """Whether the auction and the opening lead are evidence. By default they are, where there is an auction."""
    shown: tuple[Shown, ...] = ()

    def __post_init__(self) -> None:
        with located(self.source):
            check_hands(self.hands, self.unseen)
            for _, fault in misplays(self.hands, self.unseen, self.play):
                raise CardsearchError(f"play: {fault}")
            self._check_voids()
            if self.stakes is not None:
                self._check_stakes(self.stakes)

    @property
    def size(self) -> int:
        """Cards a hand before `play`."""
        return self._table.size

    @property
    def made(self) -> bool | None:
        """Whether declarer's side gets the tricks that it needs, once the play has decided that."""
        if self.stakes is None or self.stakes.need == NO_TARGET:
            return None
        short = self.stakes.need - self.play.won_by(self.stakes.declarer.side)
        return None if 0 < short <= self._table.tricks_left else short <= 0

    def given(self, more: Evidence) -> "Scenario":
        return replace(self, evidence=self.evidence & more)

    @property
    def inference(self) -> Inference | None:
        """The model knows only whole deals of bridge."""
        stakes, wanted = self.stakes, self.auction is not None if self.infer is None else self.infer
        contract = stakes.contract if stakes and not stakes.whist else None
        if not (wanted and self.size == FULL_HAND and (self.auction or contract)):
            return None
        vulnerable = stakes.vulnerable if stakes else self.printing.vulnerable or frozenset()
        return Inference(self.auction, contract, vulnerable, frozenset(each.seat for each in self.shown))

    def evidence_on(self, seats: Iterable[Seat]) -> Evidence:
        """All the evidence, where these hands are hidden. What another hand has shown gives way to its cards."""
        constraints = [Constraint()] * len(Seat)
        for seat, each in product(seats, self.shown):
            constraints[seat] &= each.constraint if each.seat is seat else Constraint()
        return self.evidence & Evidence(tuple(constraints), inference=self.inference)

    def view(self) -> View:
        """The mover's decision, with only the hands that the mover can see."""
        self._check_unfinished()
        with located(self.source):
            if self.stakes is None and self.auction:
                fault = "was passed out" if self.auction.finished else "is not over"
                raise CardsearchError(
                    f"the auction {fault}, so there is no contract. Give one that reaches a contract."
                )
            if self.stakes is None:
                raise CardsearchError('there is no contract. Add one, such as contract = "4S", or a `trump`.')
            for seat in self._table.in_view(self.play.mover, self.stakes.dummy):
                if self._known[seat] is None:
                    raise CardsearchError(self._missing(seat))
        return View(self.layout(), self.stakes, self.objective)

    def layout(self) -> Layout:
        """What to deal from: the mover's view where there is one, and otherwise the hands as given."""
        self._check_unfinished()
        layout = self._table
        if self.stakes and all(self._known[seat] for seat in layout.in_view(self.play.mover, self.stakes.dummy)):
            layout = replace(layout, hands=self._known).seen_by(self.play.mover, self.stakes.dummy)
        # A hidden hand may contradict the evidence: players do get misled.
        for seat, hand in zip(Seat, layout.hands, strict=True):
            if hand is not None and not self.evidence.constraints[seat].allows(hand):
                raise CardsearchError(
                    f"{self.source}: constraints.{seat.name} contradicts {seat.word}'s hand, which is in "
                    f"view: {hand_name(hand)}, with {points_of(hand)} points. Remove or correct it."
                )
        return replace(layout, evidence=self.evidence_on(layout.hidden))

    def deal(self) -> tuple[Hand, ...]:
        """All four hands before `play`, North first."""
        self._check_unfinished()
        with located(self.source):
            return whole_deal(self._known)

    @property
    def _table(self) -> Layout:
        return Layout(self.hands, self.unseen, self.play, self.evidence)

    @property
    def _known(self) -> tuple[Hand | None, ...]:
        return with_fourth_hand(self.hands, self.unseen)

    def _missing(self, seat: Seat) -> str:
        mover = self.play.mover
        if seat == mover and self.auction and self.stakes and not self.play.cards:
            return (
                f"with {self.auction.dealer.word} as dealer {self.stakes.declarer.word} declares, so {seat.word} "
                "leads, but that hand is not given. Give it, name another dealer, or add the lead to the play."
            )
        if seat == mover:
            return (
                f"{seat.word} is to play, but that hand is not given. "
                "Give it, or set the play or the leader so that it is the turn of a hand that is given."
            )
        return f"{mover.word} is to play and {seat.word}'s hand is in view, but it is not given. Add it."

    def _check_unfinished(self) -> None:
        if not self._table.tricks_left:
            raise CardsearchError(f"{self.source}: every card has been played. Stop the play earlier, as with --after.")

    def _check_voids(self) -> None:
        table = self._table
        if suits := table.overflow():
            out = [seat for seat in table.hidden if self.play.voids(seat).issuperset(suits)]
            cards = sum((table.missing & suit.cards).bit_count() for suit in suits)
            room = sum(table.cards_left(seat) for seat in table.hidden if seat not in out)
            raise CardsearchError(
                f"play: {' and '.join(seat.word for seat in out)} showed out of "
                f"{' and '.join(suit.word for suit in suits)}, but {cards} are still unseen and the other hidden "
                f"hands have room for {room}. That is a revoke: check the play and the hands."
            )

    def _check_stakes(self, stakes: Stakes) -> None:
        if stakes.need == NO_TARGET:
            if self.objective not in (Objective.TRICKS, Objective.MATCHPOINTS):
                raise CardsearchError(
                    f"the objective '{self.objective}' depends on how many tricks declarer's side needs. "
                    f"Add `need` (1 to {self.size}), or use the objective tricks."
                )
        elif not 1 <= stakes.need <= self.size:
            raise CardsearchError(f"need is {stakes.need}, out of {self.size} tricks. Use 1 to {self.size}.")
        elif stakes.contract and not 0 <= stakes.contract.tricks - stakes.need <= FULL_HAND - self.size:
            raise CardsearchError(
                f"{stakes.contract} takes {stakes.contract.tricks} tricks, so need = {stakes.need} means "
                f"{stakes.contract.tricks - stakes.need} are already won, out of {FULL_HAND - self.size} "
                "played before the cards shown. Correct `need` or `contract`."
            )


def hand_size(hands: Sequence[Hand | None], unseen: Hand) -> int:
    """How many cards a hand is meant to have: where the hands disagree, what most of them say."""
    if _union(hands) | unseen == PACK:
        return FULL_HAND
    share = round(unseen.bit_count() / max(1, hands.count(None)))
    return min(FULL_HAND, max(multimode(share if hand is None else hand.bit_count() for hand in hands)))


def with_fourth_hand(hands: Sequence[Hand | None], unseen: Hand) -> tuple[Hand | None, ...]:
    """Three hands fix the fourth."""
    return tuple(unseen if hand is None and hands.count(None) == 1 else hand for hand in hands)


def whole_deal(hands: Sequence[Hand | None]) -> tuple[Hand, ...]:
    if missing := [seat.word for seat in Seat if hands[seat] is None]:
        raise CardsearchError(
            f"double dummy needs all four hands, and these are not given: {', '.join(missing)}. "
            "Add them, or use `analyze`."
        )
    return tuple(hand for hand in hands if hand is not None)


def check_hands(hands: Sequence[Hand | None], unseen: Hand) -> None:
    """No card lies in two places, and the four hands are of one size."""
    given = {seat.word: hand for seat, hand in zip(Seat, hands, strict=True) if hand is not None}
    for (first, one), (second, other) in combinations([*given.items(), ("`unseen`", unseen)], 2):
        for card in cards_in(one & other):
            raise CardsearchError(f"{card_name(card)} is given twice, to {first} and {second}. Remove one.")
    size = hand_size(hands, unseen)
    for name, hand in given.items():
        if hand.bit_count() != size:
            ending = max(held.bit_count() for held in given.values()) < size
            raise CardsearchError(
                f"{name} has {hand.bit_count()} cards ({hand_name(hand)}), not {size}. "
                "Give each hand as it was before the play"
                + ("; for an ending, list the hidden hands' cards as `unseen`." if ending else ".")
            )
    if not size:
        raise CardsearchError("the hands are empty. Give at least one card a hand.")
    if unseen.bit_count() != size * hands.count(None):
        raise CardsearchError(
            f"`unseen` has {unseen.bit_count()} cards, but the hidden hands hold {size * hands.count(None)}"
            f" ({size} each). List just their cards, as they were before the play."
        )


def misplays(hands: Sequence[Hand | None], unseen: Hand, play: Play) -> Iterator[tuple[int, str]]:
    """Each card of `play` that breaks the rules: how many cards came before it, and what is wrong."""
    gone = 0  # kept here, since a long record is checked card by card
    for turn in play.turns:
        hand, card = hands[turn.seat], turn.card
        before, gone = gone, gone | 1 << card
        if before >> card & 1:
            fault = "it has already been played. A card cannot be played twice"
        elif not (unseen if hand is None else hand) >> card & 1:
            holders = [other.word for other in Seat if (hands[other] or 0) >> card & 1]
            fault = f"{holders[0]} holds it" if holders else "that hand does not hold it"
        elif turn.shows_out and (hand or 0) & suit_of(turn.led).cards & ~before:
            fault = f"that is a revoke: the hand still holds {suit_of(turn.led).word}"
        elif hand is None and suit_of(card) in play.first(turn.number).voids(turn.seat):
            fault = f"that shows a revoke: the hand showed out of {suit_of(card).word} earlier"
        else:
            continue
        event = f"{turn.seat.word} plays {card_name(card)} to trick {turn.trick}"
        yield turn.number, f"{event}, but {fault}. Check the hands, the leader and the order of the cards."


def _union(hands: Sequence[Hand | None]) -> Hand:
    north, east, south, west = (hand or 0 for hand in hands)
    return north | east | south | west
