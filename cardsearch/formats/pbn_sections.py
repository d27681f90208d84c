"""The two PBN tables that matter to the play: the auction and the cards."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from cardsearch.core.errors import CardsearchError, located
from cardsearch.formats.notation import parse_card, parse_contract
from cardsearch.formats.pbn_tags import Tag
from cardsearch.tricks.cards import Card, Hand, Seat, Suit
from cardsearch.tricks.rules import Play, winning_turn
from cardsearch.tricks.scenario import misplays
from cardsearch.tricks.scoring import Contract

_ANNOTATION = re.compile(r"=\d+=|\$\d+|[!?]|\^[RLI]")
_NOT_MADE = ("-", "--", "+")


def auction_outcome(tag: Tag, first: Seat) -> tuple[bool, Contract | None, Seat | None]:
    """Whether the auction is complete, and its last contract and declarer. `first` has the first column."""
    contract, declarer, passes = None, None, 0
    first_to_name: dict[tuple[int, Suit | None], Seat] = {}
    for turn, (line, call) in enumerate(_entries(tag)):
        seat = first.after(turn)
        if call == "AP":
            return True, contract, declarer
        if call in ("PASS", "P"):
            passes += 1
        elif call in ("X", "XX") and contract:
            contract, passes = replace(contract, doubles=len(call)), 0
        elif call not in (*_NOT_MADE, "^S"):  # ^S is a turn that was skipped
            with located(f"line {line}, Auction"):
                contract, passes = parse_contract(call), 0
            declarer = first_to_name.setdefault((seat.side, contract.trump), seat)
    return passes >= (3 if contract else 4), contract, declarer


def recorded_play(
    tag: Tag, first: Seat, start: Play, hands: Sequence[Hand | None], unseen: Hand
) -> tuple[Play, str | None]:
    """The play as far as it is legal, and the fault that stopped it. `first` has the first column."""
    lines, cards, fault = [], [], None
    try:
        for line, card in _in_order(tag, first, start):
            lines.append(line)
            cards.append(card)
    except CardsearchError as error:
        fault = str(error)
    play = replace(start, cards=tuple(cards))
    for turn, why in misplays(hands, unseen, play):
        return replace(play, cards=play.cards[:turn]), f"line {lines[turn]}, Play: {why}"
    return play, fault


def _in_order(tag: Tag, first: Seat, start: Play) -> Iterator[tuple[int, Card]]:
    """A row is a trick and a column is a seat, so each row is read from the winner of the row before."""
    entries = list(_entries(tag))
    leader = start.first_leader
    for row in (entries[index : index + 4] for index in range(0, len(entries), 4)):
        trick = []
        for column in ((leader - first + turn) % 4 for turn in range(4)):
            if column >= len(row) or row[column][1] in _NOT_MADE:
                return
            line, word = row[column]
            with located(f"line {line}, Play"):
                trick.append(parse_card(word))
            yield line, trick[-1]
        leader = leader.after(winning_turn(trick, start.trump))


def _entries(tag: Tag) -> Iterator[tuple[int, str]]:
    """The calls or cards up to `*`, in capitals and without annotations, each with its line."""
    for line, word in tag.words:
        entry, end, _ = _ANNOTATION.sub("", word.upper()).partition("*")
        if entry:
            yield line, entry
        if end:
            return
