"""Plays a plan against every defence. It shares no code with the product: cards are names, and hands are sets."""

from functools import cache

RANKS, SUITS, SEATS = "AKQJT98765432", "SHDC", "NESW"


def cards_of(hand):
    return frozenset(suit + rank for suit, ranks in zip(SUITS, hand.split("."), strict=True) for rank in ranks)


def lowest(cards):
    return max(cards, key=lambda card: (RANKS.index(card[1]), SUITS.index(card[0])))


def legal(hand, trick):
    return [card for card in hand if trick and card[0] == trick[0][0]] or list(hand)


def winner(leader, trick, trump):
    best = max(trick, key=lambda card: (card[0] == trump, card[0] == trick[0][0], -RANKS.index(card[1])))
    return (leader + trick.index(best)) % 4


def follow_json(plan, played):
    """The recipe of docs/belief.md."""
    hands = {SEATS.index(seat): cards_of(hand) - set(played) for seat, hand in plan["hands"].items()}
    live, leader, trick, step = cards_of(plan["live"]), SEATS.index(plan["leader"]), plan["trick"], plan["start"]

    def key(card):
        higher = sum(other[0] == card[0] and RANKS.index(other[1]) < RANKS.index(card[1]) for other in live)
        return f"{card[0]}#{higher + 1}"

    for card in played:
        step, trick = plan["steps"][step].get(key(card), 0), [*trick, card]
        if len(trick) == 4:
            live, leader, trick = live - set(trick), winner(leader, trick, plan["trump"]), []
    hand = hands[(leader + len(trick)) % 4]
    return next((card for card in hand if key(card) in plan["steps"][step]), None) or lowest(legal(hand, trick))


class Referee:
    """Seats are numbers, North first. `choose` gets the cards played and nothing else."""

    def __init__(self, trump, controlled, choose=None):
        self.trump, self.controlled, self.side = trump, controlled, min(controlled) % 2
        self.choose, self.tricks_after = choose and cache(choose), cache(self._tricks_after)

    def worst(self, payoffs, hands, leader, trick, played=()):
        """The least that any defence holds the plan to. `payoffs` are for taking 0, 1, ... of the tricks left."""
        if len(trick) == 4:
            leader, trick = winner(leader, trick, self.trump), ()
            payoffs = payoffs[1:] if leader % 2 == self.side else payoffs[:-1]
        if payoffs[0] == payoffs[-1]:
            return payoffs[0]
        seat = (leader + len(trick)) % 4
        cards = legal(hands[seat], trick)
        if seat in self.controlled and len(cards) > 1:
            assert self.choose(played) in cards
            cards = [self.choose(played)]
        elif seat % 2 == self.side and len(cards) > 1:
            tricks = {card: self.tricks_after(hands, leader, trick, card) for card in cards}
            cards = [lowest(card for card in cards if tricks[card] == max(tricks.values()))]
        least = payoffs[-1]
        for card in cards:
            if least > payoffs[0]:
                rest = tuple(hand - {card} for hand in hands)
                least = min(least, self.worst(payoffs, rest, leader, (*trick, card), (*played, card)))
        return least

    def _tricks_after(self, hands, leader, trick, card):
        """That the player's side takes double dummy, from this trick on."""
        hands, trick, won = tuple(hand - {card} for hand in hands), (*trick, card), 0
        if len(trick) == 4:
            leader, trick = winner(leader, trick, self.trump), ()
            won = int(leader % 2 == self.side)
        seat = (leader + len(trick)) % 4
        tricks = [self.tricks_after(hands, leader, trick, reply) for reply in legal(hands[seat], trick)]
        return won + (max if seat % 2 == self.side else min)(tricks, default=0)
