"""What was inferred from the auction and the lead, in a player's words. `--shown` reads the same words."""

from collections.abc import Iterator
from itertools import takewhile

from cardsearch.analysis.portraits import Portrait, portraits_of
from cardsearch.tricks.auction import BIDS, PASS, Auction, call_symbol
from cardsearch.tricks.cards import Seat, Suit, card_symbol
from cardsearch.tricks.evidence import listed
from cardsearch.tricks.inference import leaning_of, rare_calls
from cardsearch.tricks.view import Layout

BEGAN_UNINFERRED = (
    "The checkpoint's run began without inference from the auction, and goes on without it. A new checkpoint would "
    "use the auction."
)

NEARLY_ALWAYS, USUALLY = 0.9, 0.7

WIDE = 6
"""A range of so many totals or more is followed by the usual ones, where those are at most half as many."""


def inference_text(layout: Layout, source: str = "") -> Iterator[str]:
    """What was read, a sentence for each hand, and any warning. `source` replaces the words for what was read."""
    if (leaning := leaning_of(layout)) is None or (inference := layout.evidence.inference) is None:
        return
    auction, read = inference.auction, []
    if auction:
        yield f"{auction.dealer.word} dealt, and the auction was {auction_line(auction)}."
        read.append("the auction")
    if leaning.lead is not None:
        read.append(f"the lead of the {card_symbol(leaning.lead)}")
    portraits = [each for each in portraits_of(layout) if each.seat not in inference.overruled]
    if portraits:
        yield source or f"From {listed(read)}, and the cards in view, about nine times in ten:"
    elif leaning.lead is not None:
        yield f"The lead of the {card_symbol(leaning.lead)} is taken as evidence."
    for portrait in portraits:
        yield f"{portrait.seat.word}: {', '.join(_phrases(portrait, _supported(auction, portrait.seat)))}."
    if rare := [f"{seat.word}'s {call_symbol(call)}" for seat, call in rare_calls(inference)]:
        yield (
            f"This auction is unlike those that the model knows, and {listed(rare[:3])} may be misread. "
            "Say what was meant with --shown."
        )


def auction_line(auction: Auction) -> str:
    closing = sum(1 for _ in takewhile(PASS.__eq__, reversed(auction.calls))) * auction.finished
    calls = map(call_symbol, auction.calls[: len(auction.calls) - closing])
    return ", ".join([*calls, "all pass" if auction.finished else "and is not over"])


def _supported(auction: Auction | None, seat: Seat) -> set[Suit | None]:
    """The suits that a player's side bid. In those, three cards are worth a mention."""
    turns = auction.turns() if auction else ()
    return {BIDS[call].trump for caller, call, _ in turns if call in BIDS and caller.side == seat.side}


def _phrases(portrait: Portrait, supported: set[Suit | None]) -> Iterator[str]:
    points, usual, kinds = portrait.points, portrait.usual_points, portrait.kinds
    yield f"{_span(points)} points" + f" (most often {_span(usual)})" * (len(points) >= max(WIDE, 2 * len(usual)))
    long = {suit: least for suit, least in zip(Suit, portrait.least, strict=True) if least >= 4 - (suit in supported)}
    short = {suit: most for suit, most in zip(Suit, portrait.most, strict=True) if most <= 2}
    if (balanced := kinds["a balanced hand"]) >= USUALLY:
        yield "usually " * (balanced < NEARLY_ALWAYS) + "balanced"
    for suit in sorted(long, key=lambda suit: -long[suit]):
        yield f"{long[suit]}{'+' * (portrait.most[suit] > long[suit])} {suit.word}"
    yield from (
        f"at most {most} {suit.word[: -1 if most == 1 else None]}" if most else f"no {suit.word}"
        for suit, most in short.items()
    )
    if not long and not short and balanced <= 1 - NEARLY_ALWAYS:
        yield "unbalanced"
    if max(long.get(Suit.S, 0), long.get(Suit.H, 0)) < 4:
        yield from _majors(kinds)


def _majors(kinds: dict[str, float]) -> list[str]:
    """The most that can be said of the longer major."""
    names = [f"a {word}-card major" for word in ("four", "five", "six")]
    held = [name for name in reversed(names) if kinds[name] >= NEARLY_ALWAYS]
    denied = [f"rarely {name}" for name in names[:2] if kinds[name] <= 1 - NEARLY_ALWAYS]
    return (held or denied)[:1]


def _span(amounts: range) -> str:
    return f"{amounts[0]}\u2013{amounts[-1]}" if len(amounts) > 1 else str(amounts[0])
