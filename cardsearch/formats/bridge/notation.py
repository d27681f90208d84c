"""Cards, holdings, hands, seats and contracts, in the ways that players type them.

An `x` cannot be named until every other card is placed. So text is first read as a *sketch*: a list of cards
in which an `x` is the rank below the two. `fill` then turns a sketch into a hand.
"""

import re
from collections.abc import Mapping, Sequence
from itertools import combinations

from cardsearch.core.errors import CardsearchError, suggest
from cardsearch.formats.text import plain, quoted
from cardsearch.tricks.cards import (
    PACK,
    RANKS,
    SUIT_BITS,
    WHOLE_SUIT,
    Card,
    Hand,
    Seat,
    Suit,
    card_name,
    cards_in,
    hand_of,
    place_of,
    suit_of,
)
from cardsearch.tricks.rules import CardTable
from cardsearch.tricks.scoring import Contract
from cardsearch.tricks.view import Objective

_PLACES = {rank: place for place, rank in enumerate(RANKS + "X")}
_RANK = f"[{RANKS}X]"
_SYMBOLS = str.maketrans("♠♥♦♣♤♡♢♧", "SHDCSHDC")
_VOIDS = ("", "-", "VOID")

_CARDS = {card_name(card): card for card in cards_in(PACK)}
_SEATS = {name: seat for seat in Seat for name in (seat.name, seat.word.upper())}
_STRAINS: dict[str, Suit | None] = {
    **{name: suit for suit in Suit for name in (suit.name, suit.word.upper(), suit.word.upper()[:-1])},
    **dict.fromkeys(("N", "NT", "NOTRUMP", "NOTRUMPS", "NONE")),
}
_DOUBLES = {
    "": 0,
    **dict.fromkeys(("X", "*", "D", "DBL", "DOUBLED"), 1),
    **dict.fromkeys(("XX", "**", "R", "RDBL", "REDOUBLED"), 2),
}
_BID, _DOUBLED = f"([1-7])({'|'.join(_STRAINS)})", f"({'|'.join(map(re.escape, _DOUBLES))})"
_CONTRACT = re.compile(_BID + _DOUBLED)
_DECLARED = re.compile(rf"{_BID}{_DOUBLED}[,(]?(?:BY)?({'|'.join(_SEATS)})[,)]?{_DOUBLED}")
_OBJECTIVES = {
    **{each.upper(): each for each in Objective},
    **dict.fromkeys(("PAIRS", "MP", "MPS", "MATCHPOINT"), Objective.MATCHPOINTS),
    **dict.fromkeys(("TEAMS", "TEAM", "IMP"), Objective.IMPS),
}
_VULNERABLE: dict[str, tuple[int, ...]] = {
    **dict.fromkeys(("NONE", "LOVE", "LOVEALL", "NEITHER", "NIL", ""), ()),
    **dict.fromkeys(("NS", "NORTHSOUTH"), (0,)),
    **dict.fromkeys(("EW", "EASTWEST"), (1,)),
    **dict.fromkeys(("ALL", "BOTH", "GAMEALL"), (0, 1)),
}


def parse_seat(text: str) -> Seat:
    if (word := _word(text)) not in _SEATS:
        raise CardsearchError(f"{quoted(text)} is not a seat. Use N, E, S or W.")
    return _SEATS[word]


def parse_side(text: str) -> int | None:
    """The side that `NS` or `East-West` names, or None for any other text."""
    sides = _VULNERABLE.get(re.sub("[,&+]|AND", "", _word(text)), ())
    return sides[0] if len(sides) == 1 else None


def parse_objective(text: object) -> Objective:
    if (word := _word(str(text))) not in _OBJECTIVES:
        raise CardsearchError(f"the objective {quoted(str(text))} is unknown. {suggest(str(text)[:80], Objective)}")
    return _OBJECTIVES[word]


def parse_strain(text: str) -> Suit | None:
    """The trump suit, or None for no trumps."""
    if (word := _word(text)) not in _STRAINS:
        raise CardsearchError(f"{quoted(text)} is not a trump suit. Use S, H, D, C or NT.")
    return _STRAINS[word]


def parse_contract(text: str) -> Contract:
    if not (match := _CONTRACT.fullmatch(_word(text))):
        raise CardsearchError(
            f"{quoted(text)} is not a contract. Write a level from 1 to 7 and a strain: 3NT, 4S, 5DX."
        )
    return Contract(int(match[1]), _STRAINS[match[2]], _DOUBLES[match[3]])


def parse_declared(text: str, declarer: Seat | None = None) -> tuple[Contract, Seat | None]:
    """A contract, and any declarer that is named with it (`3NT by South`, `4HxE`) or beside it."""
    word = _word(text)
    match = None if _CONTRACT.fullmatch(word) else _DECLARED.fullmatch(word)
    if not match or (match[3] and match[5]):
        return parse_contract(text), declarer
    if declarer not in (None, seat := _SEATS[match[4]]):
        raise CardsearchError(f"{quoted(text)} is played by {seat.word}, but another declarer is named. Remove one.")
    return Contract(int(match[1]), _STRAINS[match[2]], _DOUBLES[match[3] or match[5]]), seat


def parse_vulnerable(text: str) -> frozenset[int]:
    """The vulnerable sides."""
    if (word := _word(text)) not in _VULNERABLE:
        raise CardsearchError(f"{quoted(text)} does not say who is vulnerable. Use none, ns, ew or all.")
    return frozenset(_VULNERABLE[word])


def parse_card(text: str) -> Card:
    cards = parse_cards(text)
    if len(cards) != 1:
        raise CardsearchError(f"{quoted(text)} is not one card. Write its suit and then its rank: SA, DT.")
    return cards[0]


def parse_cards(text: str) -> list[Card]:
    """Named cards, in the order written."""
    return without_small(sketch_cards(text), text)


def parse_defenders(hands: Mapping[str, str], table: CardTable) -> list[Hand]:
    """The deal in which the two hidden hands began as given, by seat. One of them is enough."""
    if not isinstance(hands, Mapping):
        raise CardsearchError(f"the hands are {hands!r}. Give a dict of the defenders' hands, by seat.")
    given = {
        parse_seat(str(seat)): named(without_small(sketch_hand(str(hand)), str(hand))) for seat, hand in hands.items()
    }
    one, other = table.hidden
    if one not in given and other not in given:
        raise CardsearchError(f"no defender's hand is given. Give {one.name}, {other.name} or both.")
    deal = [hand or 0 for hand in table.hands]
    deal[one] = given[one] if one in given else table.unseen & ~given[other]
    deal[other] = table.unseen & ~deal[one]
    fits = all(deal[seat].bit_count() == table.size and not table.play.played_by(seat) & ~deal[seat] for seat in Seat)
    if not fits or any(deal[seat] != hand for seat, hand in given.items()):
        raise CardsearchError(
            f"those hands do not fit the position. Give each as it was before the play, with all {table.size} cards."
        )
    return deal


def parse_holdings(north: object, south: object) -> tuple[Hand, Hand]:
    """The two holdings of a suit combination, both as spades. Each `x` is the lowest card not otherwise placed."""
    holdings = _ranks("North", north), _ranks("South", south)
    both = "".join(holdings)
    if twice := next((rank for rank in RANKS if both.count(rank) > 1), None):
        raise CardsearchError(f"the {twice} is given twice. Remove one, or write x for a small card.")
    if len(both) > len(RANKS):
        raise CardsearchError(f"North and South have {len(both)} cards, but a suit has only 13. Remove an x.")
    free = list(cards_in(WHOLE_SUIT & ~hand_of(RANKS.index(rank) for rank in both if rank != "X")))
    first, second = (hand_of(free.pop() if rank == "X" else RANKS.index(rank) for rank in each) for each in holdings)
    return first, second


def sketch_cards(text: str) -> list[Card]:
    """Cards in the order written: `HQ H2`, `hq,h2`, `♥Q♥2`, `QH 2H` or `HQ2`."""
    if text.upper() in _CARDS:  # as nearly every card of a hand record is
        return [_CARDS[text.upper()]]
    cards = []
    for word in re.findall(r"[^\s.,;|/-]+", _unmarked(text)):
        if re.fullmatch(f"(?:{_RANK}[SHDC])+", word):
            word = re.sub("(.)(.)", r"\2\1", word)
        if not re.fullmatch(f"(?:[SHDC]{_RANK}+)+", word):
            raise CardsearchError(f"{quoted(word)} is not a card. Write its suit and then its rank: SA, DT.")
        cards += _labelled(word)
    return cards


def after_lead(lead: Card | None, play: list[Card]) -> list[Card]:
    """The opening lead and then the play, which may begin by repeating it."""
    return play if lead is None or play[:1] == [lead] else [lead, *play]


def sketch_hand(text: str) -> list[Card]:
    """Four holdings, spades first (`AQ.K4.-.92`, `AQ-K4-J-92`), holdings after their suits (`S AQ H K4`), or cards."""
    written = _unmarked(text).replace("VOID", "-")
    if stray := re.search(rf"[^{RANKS}XSHDC\s.,;:|/-]", written):
        raise CardsearchError(f"{quoted(text)} is not a hand: {stray[0]!r} is no rank. Use {RANKS} or x.")
    if written.startswith(tuple("SHDC")):
        return _labelled(written)
    if re.search("[SHDC]", written):
        return sketch_cards(text)
    holdings = re.split("[.,;|/]", written) if re.search("[.,;|/]", written) else written.split()
    spare = 1
    if len(holdings) != len(Suit) and not re.search("[.,;|/]", written):
        holdings, spare = [each.strip() for each in written.split("-")], len(Suit) - 1  # A void may be a dash too.
    if 0 < len(holdings) - len(Suit) <= spare:  # Too many separators, if only one hand can be meant.
        whole = [each for each in holdings if each]
        fewer = {four for four in combinations(holdings, len(Suit)) if [each for each in four if each] == whole}
        holdings = list(fewer.pop()) if len(fewer) == 1 else holdings
    if len(holdings) != 4 or ":" in written:
        raise CardsearchError(
            f"{quoted(text)} is not a hand of four suits. Write spades.hearts.diamonds.clubs, "
            "with nothing or - for a void: AQJ85.K42..Q9752."
        )
    return [card for suit, holding in zip(Suit, holdings, strict=True) for card in _holding(suit, holding)]


def is_small(card: Card) -> bool:
    """Whether a sketch has an `x` here."""
    return place_of(card) == _PLACES["X"]


def without_small(sketch: list[Card], text: str) -> list[Card]:
    """The sketch of `text`, where an `x` is not allowed."""
    if any(map(is_small, sketch)):
        raise CardsearchError(f"an x in {quoted(text)} could be any small card. Name the card.")
    return sketch


def named(sketch: Sequence[Card]) -> Hand:
    """The cards of a sketch that are not an `x`."""
    hand = 0
    for card in sketch:
        if hand >> card & 1:
            raise CardsearchError(f"{card_name(card)} is given twice. Remove one.")
        hand |= 1 << card & PACK
    return hand


def fill(sketch: Sequence[Card], placed: Hand = 0) -> Hand:
    hand = named(sketch)
    for card in filter(is_small, sketch):
        hand |= 1 << lowest(suit_of(card), ~(placed | hand))
    return hand


def lowest(suit: Suit, free: Hand) -> Card:
    """The card that an `x` stands for."""
    if not free & suit.cards:
        raise CardsearchError(f"no card is left for an x in {suit.word}. Check how many {suit.word} there are.")
    return (free & suit.cards).bit_length() - 1


def capitals(text: str) -> str:
    return plain(text).upper().translate(_SYMBOLS).replace("10", "T").strip()


def _unmarked(text: str) -> str:
    """Bridge Base Online writes a suit symbol as `!S`."""
    return re.sub("!(?=[SHDC])", "", capitals(text))


def _word(text: str) -> str:
    return re.sub(r"[\s/-]", "", _unmarked(text))


def _holding(suit: Suit, ranks: str) -> list[Card]:
    ace = SUIT_BITS * suit
    return [ace + _PLACES[rank] for rank in ranks if rank in _PLACES]


def _labelled(text: str) -> list[Card]:
    holdings = re.findall("([SHDC])([^SHDC]*)", text)
    return [card for suit, ranks in holdings for card in _holding(Suit[suit], ranks)]


def _ranks(seat: str, text: object) -> str:
    if not isinstance(text, str):
        raise CardsearchError(f"{seat}'s holding is {text!r}. Give it as text: 'AJ32', or '-' for a void.")
    ranks = re.sub(r"[\s,]", "", plain(text).upper().replace("10", "T"))
    if ranks in _VOIDS:
        return ""
    if stray := re.search(f"[^{RANKS}X]", ranks):
        raise CardsearchError(
            f"{seat}'s {quoted(text)} is not a holding in one suit: {stray[0]!r} is no rank. "
            f"Use {RANKS} or x, or - alone for a void."
        )
    return ranks
