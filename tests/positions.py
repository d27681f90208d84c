"""Hands from their names, and random deals, plays and views, for the tests to share."""

from cardsearch.tricks.cards import RANKS, Seat, Suit, card_of, cards_in, hand_of
from cardsearch.tricks.evidence import Evidence
from cardsearch.tricks.rules import Play, legal_cards
from cardsearch.tricks.scoring import BOOK, Contract
from cardsearch.tricks.view import Layout, Objective, Stakes, View

STRAINS = (*Suit, None)


def card(name):
    return card_of(Suit[name[0]], name[1])


def cards(names):
    return tuple(map(card, names.split()))


def hand(name):
    holdings = zip(Suit, name.split("."), strict=True)
    return hand_of(card_of(suit, rank) for suit, holding in holdings for rank in holding)


def layout_of(deal, visible, play, evidence=None):
    """The deal with only the `visible` seats shown."""
    hands = tuple(deal[seat] if seat in visible else None for seat in Seat)
    unseen = sum(deal[seat] for seat in Seat if seat not in visible)
    return Layout(hands, unseen, play, evidence or Evidence())


def random_deal(rng, size):
    """`size` cards a hand. Small deals often come from few suits or the top ranks, where the play matters."""
    suits = rng.permutation(4)[: max(rng.choice([2, 3, 3, 4]), -(-4 * size // 13))]
    depth = 13 if rng.random() < 0.3 else -(-4 * size // len(suits)) + rng.integers(3)
    pack = [card_of(Suit(suit), rank) for suit in suits for rank in RANKS[:depth]]
    return tuple(hand_of(held) for held in rng.permutation(pack)[: 4 * size].reshape(4, size).tolist())


def random_play(rng, deal, cards, trump=..., leader=...):
    """So many legal cards. The trump suit and the first leader are random unless given."""
    trump = STRAINS[rng.integers(5)] if trump is ... else trump
    play = Play(trump, Seat(rng.integers(4)) if leader is ... else leader)
    for _ in range(cards):
        legal = list(cards_in(legal_cards(deal[play.mover] & ~hand_of(play.cards), play.trick)))
        play = play.then(legal[rng.integers(len(legal))])
    return play


def random_view(rng, size, cards, objective, role):
    """The view of the mover after so many cards, as "declarer", "defender" or a "whist" player.

    Dummy is on the table, but for the opening lead of a full deal.
    """
    deal = random_deal(rng, size)
    opening = size == 13 and not cards and role == "defender"
    play = random_play(rng, deal, cards)
    turns = {"declarer": (0, 2), "defender": (3,) if opening else (1, 3), "whist": (0, 1, 2, 3)}[role]
    declarer = play.mover.after(int(rng.choice(turns)))
    contract = Contract(int(rng.integers(1, 8)), play.trump, int(rng.choice([0, 0, 1, 2])))
    # The tricks won before those shown must be between none and all of them.
    need = int(rng.integers(max(1, contract.tricks - 13 + size), min(size, contract.tricks) + 1))
    vulnerable = frozenset(side for side in (0, 1) if rng.random() < 0.5)
    if role == "whist":
        need = min(max(need, size - BOOK), BOOK + 1)
        stakes, visible = Stakes(declarer, need, whist=True), {play.mover}
    else:
        stakes = Stakes(declarer, need, contract, vulnerable)
        visible = {declarer if role == "declarer" else play.mover, play.mover if opening else stakes.dummy}
    return View(layout_of(deal, visible, play), stakes, Objective(objective))


def ending_view(north, south, unseen, trump, need):
    """South declares and leads. The hands are names such as "AJ9..T.", and `trump` is S, H, D, C or NT."""
    play = Play(None if trump == "NT" else Suit[trump], Seat.S)
    layout = Layout((hand(north), None, hand(south), None), hand(unseen), play, Evidence())
    return View(layout, Stakes(Seat.S, need), Objective.CONTRACT)
