"""The DDS solver, through endplay's bindings: the oracle of the tests and the peer of the benchmarks."""

from collections.abc import Sequence

from endplay import _dds

from cardsearch.tricks.cards import Card, Hand, Suit, cards_in, hand_of, place_of, suit_of
from cardsearch.tricks.rules import Play

_ACE = 14
_NO_TRUMPS = 4


def position(deal: Sequence[Hand], play: Play) -> _dds.deal:
    """DDS's record of a deal after `play`. Build it outside the timed part."""
    record = _dds.deal()
    record.trump = _NO_TRUMPS if play.trump is None else play.trump
    record.first = play.leader
    for turn, card in enumerate(play.trick):
        record.currentTrickSuit[turn] = suit_of(card)
        record.currentTrickRank[turn] = _ACE - place_of(card)
    for seat, hand in enumerate(deal):
        for card in cards_in(int(hand) & ~hand_of(play.cards)):
            record.remainCards[seat][suit_of(card)] |= 1 << (_ACE - place_of(card))
    return record


def solve(record: _dds.deal, best_only: bool = False) -> _dds.futureTricks:
    """Every card's value, or only the best's, on one thread, letting DDS reuse its table where it can."""
    answer = _dds.futureTricks()
    _dds.SolveBoard(record, -1, 1 if best_only else 3, 1, answer, 0)
    return answer


def card_tricks(answer: _dds.futureTricks, play: Play) -> list[int]:
    """An answer as cardsearch gives it: the mover's side's total, for each legal card in numerical order."""
    tricks: dict[Card, int] = {}
    for move in range(answer.cards):
        ranks = answer.equals[move] | 1 << answer.rank[move]
        suit = Suit(answer.suit[move])
        for place, card in enumerate(cards_in(suit.cards)):
            if ranks >> (_ACE - place) & 1:
                tricks[card] = answer.score[move] + play.won_by(play.mover.side)
    return [tricks[card] for card in sorted(tricks)]
