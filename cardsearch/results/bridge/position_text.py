"""A position in bridge or whist, as a diagram and in words."""

from collections.abc import Iterator, Sequence
from textwrap import shorten

from cardsearch.analysis.findings import Findings
from cardsearch.games.position import GamePosition
from cardsearch.results.analyze.advice import NO_AUCTION
from cardsearch.results.page import Block, Diagram, Points
from cardsearch.tricks.belief.reason import Guess
from cardsearch.tricks.cards import Hand, Seat, Suit, card_symbol, cards_in, hand_of, holding_name
from cardsearch.tricks.evidence import listed
from cardsearch.tricks.objectives import target
from cardsearch.tricks.position import SMALL_ENDING
from cardsearch.tricks.rules import FULL_HAND
from cardsearch.tricks.scenario import NO_TARGET
from cardsearch.tricks.view import Objective, Stakes, View

_SIDES = ("North-South", "East-West")

_MEASURES = {
    Objective.TRICKS: "The tricks that your side takes in all, on average",
    Objective.SCORE: "Your side's score, on average",
    Objective.IMPS: "The IMPs gained against the other cards, on average",
    Objective.MATCHPOINTS: "The share of the matchpoints against the other cards",
}

_LEGEND = (
    "Clairvoyant: what the card is worth if you could then see all four hands.",
    "Belief: what it is worth if you must find one plan without seeing them.",
    "* marks the best. In both columns the opponents see every card.",
)
_GAME_LEGEND = (
    "Clairvoyant: what the action is worth if you could then see everything.",
    "Belief: what it is worth if you must find one plan without seeing that.",
    "* marks the best. In both columns the other players see everything.",
)
_EQUILIBRIUM_LEGEND = "Equilibrium: what it is worth if both sides play best, each in the dark."


def contract_line(stakes: Stakes, trump: Suit | None) -> str:
    if stakes.contract is None:
        strain = "No trumps" if trump is None else f"{trump.word.capitalize()} are trumps"
        return f"Whist. {strain}." if stakes.whist else f"{strain}. {stakes.declarer.word} is declarer."
    contract = stakes.contract
    bid = f"{contract.level}{'NT' if trump is None else trump.symbol}"
    doubled = ("", " doubled", " redoubled")[contract.doubles]
    vulnerable = ("nobody", *_SIDES, "both sides")[sum(1 << side for side in stakes.vulnerable)]
    return f"{bid}{doubled} by {stakes.declarer.word}, {vulnerable} vulnerable."


def situation(view: View) -> Iterator[str]:
    """What the diagram does not show, a line each."""
    layout, play = view.layout, view.layout.play
    unseen = layout.unseen & ~hand_of(play.cards)
    if unseen and (layout.size < FULL_HAND or layout.tricks_left <= SMALL_ENDING):
        yield "Unseen: " + "  ".join(holding_line(unseen, suit) for suit in Suit if unseen & suit.cards)
    for seat in layout.hidden:
        if voids := play.voids(seat):
            yield f"{seat.word} has no more {' or '.join(suit.word for suit in sorted(voids))}."
    yield from _tricks(view)
    turn = f"{view.mover.word} to {'play' if play.trick else 'lead'}."
    trick = [f"{play.leader.after(turn).word} {card_symbol(card)}" for turn, card in enumerate(play.trick)]
    yield f"This trick: {', '.join(trick)}. {turn}" if trick else turn


def game_situation(position: GamePosition) -> str:
    """The history holds what is hidden, so this gives the mover's view instead."""
    seen = position.scenario.game.view(position.scenario.state, position.mover)
    return f"Player {position.player} is to move, and has seen: {shorten(str(seen), 300, placeholder=' ...')}"


def legend(findings: Findings) -> list[str]:
    """What the columns of values mean."""
    columns = _GAME_LEGEND if isinstance(findings.position, GamePosition) else _LEGEND
    return [*columns, *([_EQUILIBRIUM_LEGEND] if findings.equilibrium else [])]


def measure(view: View) -> str:
    if view.utility:
        return "Your side's expected utility"
    if view.objective is not Objective.CONTRACT:
        return _MEASURES[view.objective]
    if view.stakes.whist or (view.declaring and view.stakes.contract is None):
        return "The chance of taking the tricks you need"
    return f"The chance of {'making' if view.declaring else 'beating'} the contract"


def seat_heading(seat: Seat, dummy: Seat | None) -> str:
    return seat.word + (" (dummy)" if seat is dummy else "")


def holding_line(hand: Hand, suit: Suit) -> str:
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


def position_diagram(view: View, caption: str, lines: Sequence[str]) -> Diagram:
    """Only the hands that the view holds."""
    return Diagram(_hands(view, view.layout.hands), caption, lines)


def layout_diagram(view: View, deal: Sequence[Hand], caption: str, lines: Sequence[str], marked: str = "") -> Diagram:
    """All four hands of a deal that fits the view, as they would stand now."""
    return Diagram(_hands(view, deal), caption, lines, marked)


def evidence_blocks(sentences: Sequence[str]) -> list[Block]:
    if NO_AUCTION in sentences:
        return [" ".join(sentences)]
    return ["Evidence, about the hands before the play:", Points(sentences)]


def layout_diagrams(guess: Guess) -> Iterator[Diagram]:
    """The layouts of a conflict as they stand now, each with the card that it needs where the lines part."""
    view, parting = guess.view, guess.found
    for number, (deal, aim) in enumerate(zip(guess.deals.tolist(), guess.targets, strict=True)):
        lines = [] if view.objective is Objective.CONTRACT else [f"The aim is {aim} of the tricks."]
        if parting and number in parting.needs:
            play, cards = parting.play, listed(map(card_symbol, cards_in(parting.needs[number])), "or")
            verb = "play" if play.trick else "lead"
            lines.append(f"At trick {len(play.cards) // 4 + 1}, {play.mover.word} must {verb} {cards}.")
        yield layout_diagram(view, deal, f"Layout {number + 1}", lines, card_symbol(guess.guess))


def _hands(view: View, deal: Sequence[Hand | None]) -> dict[str, tuple[str, list[str]]]:
    left = ~hand_of(view.layout.play.cards)
    return {
        seat.name: (
            seat_heading(seat, view.stakes.dummy),
            [] if hand is None else [holding_line(hand & left, suit) for suit in Suit],
        )
        for seat, hand in zip(Seat, deal, strict=True)
    }
