"""A position as a bridge column prints it. It shows only the hands that it is given."""

from rich.console import Group, RenderableType
from rich.table import Table

from cardsearch.cli.output import text
from cardsearch.results.bridge.position_text import holding_line, seat_heading
from cardsearch.tricks.cards import Seat, Suit
from cardsearch.tricks.view import Layout


def compass(layout: Layout, dummy: Seat | None) -> Table:
    """The visible hands as they are now."""
    grid = Table.grid(padding=(0, 2))
    for _ in range(3):
        grid.add_column(overflow="fold")
    grid.add_row("", _hand(layout, Seat.N, dummy), "")
    grid.add_row(_hand(layout, Seat.W, dummy), "", _hand(layout, Seat.E, dummy))
    grid.add_row("", _hand(layout, Seat.S, dummy), "")
    return grid


def _hand(layout: Layout, seat: Seat, dummy: Seat | None) -> RenderableType:
    name = text(seat_heading(seat, dummy), "bold")
    if seat in layout.hidden:
        return Group(name, text("(hidden)", "dim"))
    return Group(name, *(text(holding_line(layout.held(seat), suit)) for suit in Suit))
