"""A position as a bridge column prints it. It shows only the hands that it is given."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.table import Table

from cardsearch.cli.output import text
from cardsearch.tricks.cards import Hand, Seat, Suit, card_symbol, hand_of, holding_name
from cardsearch.tricks.objectives import target
from cardsearch.tricks.position import SMALL_ENDING
from cardsearch.tricks.scenario import FULL_HAND, NO_TARGET
from cardsearch.tricks.view import Layout, Stakes, View

_SIDES = ("North-South", "East-West")


def contract_line(stakes: Stakes, trump: Suit | None) -> str:
    if stakes.contract is None:
        strain = "No trumps" if trump is None else f"{trump.word.capitalize()} are trumps"
        return f"Whist. {strain}." if stakes.whist else f"{strain}. {stakes.declarer.word} is declarer."
    contract = stakes.contract
    bid = f"{contract.level}{'NT' if trump is None else trump.symbol}"
    doubled = ("", " doubled", " redoubled")[contract.doubles]
    vulnerable = ("nobody", *_SIDES, "both sides")[sum(1 << side for side in stakes.vulnerable)]
    return f"{bid}{doubled} by {stakes.declarer.word}, {vulnerable} vulnerable."


def compass(layout: Layout, dummy: Seat | None) -> Table:
    """The visible hands as they are now."""
    grid = Table.grid(padding=(0, 2))
    for _ in range(3):
        grid.add_column(overflow="fold")
    grid.add_row("", _hand(layout, Seat.N, dummy), "")
    grid.add_row(_hand(layout, Seat.W, dummy), "", _hand(layout, Seat.E, dummy))
    grid.add_row("", _hand(layout, Seat.S, dummy), "")
    return grid


def situation(view: View) -> Iterator[str]:
    """What the diagram does not show, a line each."""
    layout, play = view.layout, view.layout.play
    unseen = layout.unseen & ~hand_of(play.cards)
    if unseen and (layout.size < FULL_HAND or layout.tricks_left <= SMALL_ENDING):
        yield "Unseen: " + "  ".join(_holding(unseen, suit) for suit in Suit if unseen & suit.cards)
    for seat in layout.hidden:
        if voids := play.voids(seat):
            yield f"{seat.word} has no more {' or '.join(suit.word for suit in sorted(voids))}."
    yield from _tricks(view)
    turn = f"{view.mover.word} to {'play' if play.trick else 'lead'}."
    trick = [f"{play.leader.after(turn).word} {card_symbol(card)}" for turn, card in enumerate(play.trick)]
    yield f"This trick: {', '.join(trick)}. {turn}" if trick else turn


def _hand(layout: Layout, seat: Seat, dummy: Seat | None) -> RenderableType:
    name = text(seat.word + (" (dummy)" if seat is dummy else ""), "bold")
    if seat in layout.hidden:
        return Group(name, text("(hidden)", "dim"))
    return Group(name, *(text(_holding(layout.held(seat), suit)) for suit in Suit))


def _holding(hand: Hand, suit: Suit) -> str:
    return f"{suit.symbol} {' '.join(holding_name(hand, suit)).replace('T', '10') or '-'}"


def _tricks(view: View) -> Iterator[str]:
    side, play = view.mover.side, view.layout.play
    if len(play.cards) >= len(Seat):
        yield f"Tricks won: {_SIDES[0]} {play.won_by(0)}, {_SIDES[1]} {play.won_by(1)}."
    if view.stakes.need == NO_TARGET:
        return
    need, left = target(view) - play.won_by(side), view.layout.tricks_left
    if need <= 0:
        yield f"{_SIDES[side]} have the tricks they need."
    elif need > left:
        yield f"{_SIDES[side]} can no longer take the tricks they need."
    elif left == 1:
        yield f"{_SIDES[side]} need the last trick."
    else:
        yield f"{_SIDES[side]} need {need} of the {'last ' * (left < FULL_HAND)}{left} tricks."
