"""What was inferred from the auction and the lead, in a player's words. `--shown` reads the same words."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from cardsearch.core.position import Floats
from cardsearch.tricks.auction import PASS, Auction, call_symbol
from cardsearch.tricks.cards import Suit, card_symbol
from cardsearch.tricks.dealing.portraits import Portrait
from cardsearch.tricks.evidence import listed
from cardsearch.tricks.inference import leaning_of, rare_calls
from cardsearch.tricks.view import Layout

BEGAN_UNINFERRED = (
    "The checkpoint's run began without inference from the auction, and goes on without it. A new checkpoint would "
    "use the auction."
)

NEARLY_ALWAYS, USUALLY = 0.9, 0.75

WIDE = 6
"""A range of so many totals or more is followed by the usual ones, where those are at most half as many."""


def inference_text(layout: Layout, portraits: Sequence[Portrait], heading: str = "") -> Iterator[str]:
    """What was read, a sentence for each hand, and any warning. `heading` replaces the words before the hands."""
    if (inference := layout.evidence.inference) is None:
        return
    auction, leaning = inference.auction, leaning_of(layout)
    if auction:
        yield f"{auction.dealer.word} dealt, and the auction was {auction_line(auction)}."
    if leaning is None:
        return
    read = ["the auction"] * bool(auction)
    read += [] if leaning.lead is None else [f"the lead of the {card_symbol(leaning.lead)}"]
    if portraits := [each for each in portraits if each.seat not in inference.overruled]:
        yield heading or f"From {listed([*read, 'all else that is known'])}, about nine times in ten:"
    else:
        yield f"The deals allow for {listed(read)}."
    for portrait in portraits:
        trump = None if portrait.seat.side == layout.play.first_leader.side else layout.play.trump
        yield f"{portrait.seat.word}: {', '.join(_phrases(portrait, trump))}."
    bidders = {seat for seat, call, _ in auction.turns() if call != PASS} if auction else ()
    for each in (each for each in portraits if each.camps and each.seat in bidders):
        camps = " or ".join(map(_span, each.camps))
        yield f"By the system played, {each.seat.word} may have {camps} points. Say which with --shown."
    if rare := [f"{seat.word}'s {call_symbol(call)}" for seat, call in rare_calls(inference) if seat in leaning.seats]:
        yield (
            f"This auction is unlike those that the model knows, and {listed(rare[:3])} may be misread. "
            "Say what was meant with --shown."
        )


def auction_line(auction: Auction) -> str:
    closing = sum(1 for _ in takewhile(PASS.__eq__, reversed(auction.calls))) * auction.finished
    calls = map(call_symbol, auction.calls[: len(auction.calls) - closing])
    return ", ".join([*calls, "all pass" if auction.finished else "and is not over"])


def _phrases(portrait: Portrait, trump: Suit | None) -> Iterator[str]:
    """`trump` is the side's own trump suit, in which three cards are worth a mention."""
    points, usual, balanced = portrait.points, portrait.usual_points, portrait.kinds["a balanced hand"]
    yield f"{_span(points)} points" + f" (most often {_span(usual)})" * (len(points) >= max(WIDE, 2 * len(usual)))
    if balanced >= USUALLY:
        yield "usually " * (balanced < NEARLY_ALWAYS) + "balanced"
    longest = sorted(Suit, key=lambda suit: -portrait.reaches[suit].sum())
    said = {suit: words for suit in longest if (words := _length(portrait.reaches[suit], suit, suit is trump))}
    yield from said.values()
    if not said and balanced <= 1 - NEARLY_ALWAYS:
        yield "unbalanced"
    if said.keys().isdisjoint((Suit.S, Suit.H)):
        yield from _majors(portrait.kinds)


def _length(reaches: Floats, suit: Suit, trumps: bool) -> str | None:
    """Only a long suit or a short one is worth words."""
    least, usual = (int((reaches >= share).sum()) - 1 for share in (NEARLY_ALWAYS, USUALLY))
    most = int((reaches > 1 - NEARLY_ALWAYS).sum()) - 1
    if least >= 4 - trumps:
        return f"{least}{'+' * (most > least)} {suit.word}" + f" (most often {usual} or more)" * (usual > least)
    if usual >= 4:
        return f"usually {usual}{'+' * (most > usual)} {suit.word}"
    if most <= 2:
        return f"at most {most} {suit.word[: -1 if most == 1 else None]}" if most else f"no {suit.word}"
    return None


def _majors(kinds: dict[str, float]) -> list[str]:
    """The most that can be said of the longer major."""
    names = [f"a {word}-card major" for word in ("four", "five", "six")]
    held = [name for name in reversed(names) if kinds[name] >= NEARLY_ALWAYS]
    denied = [f"rarely {name}" for name in names[:2] if kinds[name] <= 1 - NEARLY_ALWAYS]
    return (held or denied)[:1]


def _span(amounts: range) -> str:
    return f"{amounts[0]}\u2013{amounts[-1]}" if len(amounts) > 1 else str(amounts[0])
