"""The options of Skat, Euchre, Spades and Hearts, checked once and made into settings."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import combinations

from cardsearch.core.errors import CardsearchError, caution, located, suggest
from cardsearch.formats.bridge import notation
from cardsearch.formats.bridge.constraints import parse_range
from cardsearch.formats.games.named_games import parse_hand, parse_hands, whole
from cardsearch.formats.text import plain, quoted
from cardsearch.point_games import rules as games
from cardsearch.point_games.position import Option
from cardsearch.point_games.rules import HEARTS_POINTS, SKAT_POINTS, TO_WIN, TWO_OF_CLUBS, Rules, Table
from cardsearch.point_games.setting import Goal, Length, Setting
from cardsearch.tricks.cards import Card, Hand, Suit, card_symbol, cards_in, hand_of, suit_of

SKAT_GAMES = ("clubs", "spades", "hearts", "diamonds", "grand", "null")
SKAT_CARDS = 2

_GERMAN = {"kreuz": "clubs", "pik": "spades", "herz": "hearts", "karo": "diamonds"}
_PASSES = {"left": 1, "across": 2, "right": 3}
_SYNONYMS = {"contract": ("win", "bid"), "win": ("bid",), "points": ("score",), "chance": ("win", "bid")}
_LENGTH = re.compile(r"(?:(no|\d[\d\s+-]*?)\s*([a-z]+)|([a-z]+)[\s:=]*(\d[\d\s+-]*))")


@dataclass(frozen=True)
class Reader:
    """Each public method takes one game's options. It returns the position, or the ways to begin the play."""

    objective: object
    history: tuple[Card, ...]

    def skat(
        self,
        hands: object,
        contract: object = None,
        declarer: object = 1,
        leader: object = 1,
        unseen: object = None,
        skat: object = "",
        points: object = None,
        lacks: object = (),
        lengths: object = (),
    ) -> list[Option]:
        seat, put_away = whole("declarer", declarer, 1, 3) - 1, parse_hand("skat", skat)
        names = SKAT_GAMES if contract is None else (_one_of("contract", contract, SKAT_GAMES, _GERMAN),)
        known = parse_hands(hands, 3)
        size, taking_up = min(max(map(int.bit_count, known)), 10), known[seat].bit_count() == 10 + SKAT_CARDS
        if put_away.bit_count() not in (0, SKAT_CARDS) or (put_away and taking_up):
            raise CardsearchError("skat: give the two cards that were put away, beside a hand of ten, or leave it out.")
        if (taking_up or contract is None) and (self.history or known[seat].bit_count() < 10 or lengths):
            raise CardsearchError(
                "the play needs a `contract`, and hands of at most ten cards. To choose the game or what to put away, "
                "give declarer's ten or twelve cards, and no `history` or `lengths`."
            )
        if "null" in names and str(self.objective).strip().lower() == "points":
            raise CardsearchError("the objective points needs a `contract` that is a suit or grand.")
        objective, options = self._objective("win", *["points"] * ("null" not in names)), []
        for name in names:
            rules = games.skat(name)
            for away in _discards(rules, known[seat]) if taking_up else [()]:
                own, out = (*known[:seat], known[seat] & ~hand_of(away), *known[seat + 1 :]), put_away | hand_of(away)
                setting = self._setting(rules, own, unseen, out, whole("leader", leader, 1, 3) - 1, lacks, lengths)
                if (spare := setting.spare) not in (0, SKAT_CARDS * (not out)):
                    raise CardsearchError(
                        f"with hands of {size}, {spare} unseen cards are left over. Give a hand of ten, or in an "
                        "ending give `unseen`: the other hands' cards, with the skat's if you do not know it."
                    )
                if name == "null":
                    goal, so_far = Goal.chance([seat], 0, nil=[seat]), 0
                else:
                    at_stake = rules.worth(setting.unseen | sum(own))
                    so_far = _points(points, at_stake, rules.worth(out), size == 10)
                    within = range(so_far, so_far + max(at_stake, 1) + 1)
                    won, total = Goal.chance([seat], TO_WIN, kitty=True), Goal.total([seat], SKAT_POINTS, True, within)
                    goal = won if objective == "win" else total
                options.append(Option(name, away, _played_for(setting, goal, objective, {seat: so_far})))
        return options

    def euchre(
        self,
        hands: object,
        trump: object = None,
        maker: object = 1,
        dealer: object = 4,
        turned: object = None,
        discard: object = None,
        alone: object = False,
        leader: object = None,
        unseen: object = None,
        tricks: object = None,
        lacks: object = (),
        lengths: object = (),
    ) -> list[Option]:
        seat, deals, known = whole("maker", maker, 1, 4) - 1, whole("dealer", dealer, 1, 4) - 1, parse_hands(hands, 4)
        makers, up, down = (seat, (seat + 2) % 4), _card("turned", turned), _card("discard", discard)
        with located("trump"):
            suit = suit_of(up.bit_length() - 1) if trump is None and up else notation.parse_strain(str(trump or "NT"))
            if suit is None:
                raise CardsearchError(
                    'name a suit, such as trump = "hearts", or give the `turned` card that was ordered up.'
                )
        rules = games.euchre(suit, makers[1] if _flag("alone", alone) else None)
        size, out = min(max(known[each].bit_count() for each in rules.seats), 5), down
        if rules.sitting_out is not None:
            out, known[rules.sitting_out] = out | known[rules.sitting_out], 0
        if up & sum(known) & ~known[deals]:
            raise CardsearchError(f"the {card_symbol(up.bit_length() - 1)} was turned, so only the dealer can hold it.")
        live = size == 5 or up & (known[deals] | parse_hand("unseen", unseen or ""))
        if up & suit.cards and deals in rules.seats and live:
            if size < 5 and (known[deals] | up).bit_count() > size:
                raise CardsearchError(
                    f"the {card_symbol(up.bit_length() - 1)} was turned, so only the dealer can hold it, and that "
                    "hand is full. Leave it out of `unseen`."
                )
            known[deals] = (known[deals] | up) & ~down
        else:
            out |= up
        if down and known[deals].bit_count() > 5:
            raise CardsearchError(f"discard: the dealer did not hold the {card_symbol(down.bit_length() - 1)}.")
        first = rules.after(deals) if deals in rules.seats else (deals + 1) % 4
        first = first if leader is None else whole("leader", leader, 1, 4) - 1
        if first not in rules.seats:
            raise CardsearchError(f"leader: player {first + 1} sits out, since player {seat + 1} goes alone.")
        if size < 5 and tricks is None:
            raise CardsearchError("an ending needs `tricks`: how many the makers have won so far.")
        objective, won = self._objective("score", "win", "tricks"), whole("tricks", tricks or 0, 0, 5 - size)
        score = Goal(makers, (3, 5), (-2, 1, 2 if rules.sitting_out is None else 4), 0)
        goal = {"score": score, "win": Goal.chance(makers, 3), "tricks": Goal.total(makers, 5)}[objective]
        if (discarding := known[deals].bit_count() == 6) and self.history:
            raise CardsearchError(
                f"player {deals + 1} dealt, and has six cards with the turned one. Name the `discard`."
            )
        options = []
        for away in [(card,) for card in rules.sorted(known[deals])] if discarding else [()]:
            own = (*known[:deals], known[deals] & ~hand_of(away), *known[deals + 1 :])
            setting = self._setting(rules, own, unseen, out | hand_of(away), first, lacks, lengths, moved=up)
            options.append(Option("", away, _played_for(setting, goal, objective, {seat: won})))
        return options

    def spades(
        self,
        hands: object,
        bids: object = None,
        leader: object = 1,
        unseen: object = None,
        tricks: object = None,
        broken: object = None,
        lacks: object = (),
        lengths: object = (),
    ) -> list[Option]:
        first = whole("leader", leader, 1, 4) - 1
        setting = self._setting(games.spades(), parse_hands(hands, 4), unseen, 0, first, lacks, lengths, broken)
        objective = self._objective("tricks") if bids is None else self._objective("bid", "tricks", "set", "nil")
        won, gone = _each("tricks", tricks or [0] * 4, 13), 13 - setting.size
        if sum(won) != gone and (tricks is not None or objective != "tricks"):
            raise CardsearchError(
                f"tricks: {gone} have been played before these hands. Give each player's: [3, 0, 2, 4]."
            )
        mover = (setting.table.mover + (objective == "set")) % 4
        side = (mover, (mover + 2) % 4)
        if objective == "tricks":
            return [
                Option(
                    "",
                    (),
                    _played_for(setting, Goal.total(side, sum(won) + setting.size), objective, dict(enumerate(won))),
                )
            ]
        written = (
            [0 if str(each).strip().lower() == "nil" else each for each in bids]
            if isinstance(bids, list | tuple)
            else bids
        )
        bid = _each("bids", written, 13)
        if max(bid[0] + bid[2], bid[1] + bid[3]) > 13:
            raise CardsearchError("bids: a side cannot bid more than the 13 tricks.")
        nil, need = [seat for seat in side if not bid[seat]], sum(bid[seat] for seat in side) * (objective != "nil")
        alive = [seat for seat in nil if not won[seat] + setting.table.taken[seat]]
        if objective == "nil" and not nil:
            raise CardsearchError(f"the side of player {mover + 1} has no nil. Use the objective bid, or set.")
        goal = Goal.chance(side, need, alive if need or alive else nil)
        return [Option("", (), _played_for(setting, goal, objective, dict(enumerate(won))))]

    def hearts(
        self,
        hands: object,
        rules: object = "full",
        leader: object = None,
        unseen: object = None,
        points: object = None,
        passed: object = "",
        direction: object = "left",
        broken: object = None,
        queen_breaks: object = True,
        first_trick_points: object = False,
        players: object = 4,
        lacks: object = (),
        lengths: object = (),
    ) -> list[Option]:
        _one_of("rules", rules, ["full"])
        if str(players).strip() != "4":
            raise CardsearchError('players: the full rules are for four. For three, leave out rules = "full".')
        tables = games.hearts(_flag("queen_breaks", queen_breaks), _flag("first_trick_points", first_trick_points))
        known, given = parse_hands(hands, 4), parse_hand("passed", passed)
        passer = max(range(4), key=lambda seat: known[seat].bit_count())
        if given.bit_count() > 3:
            raise CardsearchError(f"passed: three cards are passed, and these are {given.bit_count()}.")
        if known[passer].bit_count() < 13:  # In an ending, the others have been played.
            given &= parse_hand("unseen", unseen or "")
        for card in cards_in(parse_hand("passed", passed) & known[passer]):
            raise CardsearchError(
                f"the {card_symbol(card)} was passed, and so is not in your hand. Give the hand after the pass."
            )
        known[(passer + _PASSES[_one_of("direction", direction, list(_PASSES))]) % 4] |= given
        first = 0 if leader is None else whole("leader", leader, 1, 4) - 1
        setting = self._setting(tables, known, unseen, 0, first, lacks, lengths, broken, moved=given)
        if setting.start.opening:
            setting = _opened(setting, None if leader is None else first)
        taken, left = _each("points", points or [0] * 4, HEARTS_POINTS), tables.worth(setting.unseen | sum(known))
        if sum(taken) + left > HEARTS_POINTS:
            raise CardsearchError(
                f"points: {left} of the 26 are still to be taken, so these cannot add up to {sum(taken)}."
            )
        return [Option("", (), _played_for(setting, None, self._objective("points"), dict(enumerate(taken))))]

    def _objective(self, *names: str) -> str:
        """The first is the default."""
        if self.objective is None:
            return names[0]
        synonyms = {
            word: name for word, meant in _SYNONYMS.items() for name in meant if name in names and word not in names
        }
        return _one_of("the objective", self.objective, names, synonyms)

    def _setting(
        self,
        rules: Rules,
        hands: Sequence[Hand],
        unseen: object,
        out: Hand,
        leader: int,
        lacks: object,
        lengths: object,
        broken: object = None,
        moved: Hand = 0,
    ) -> Setting:
        """It has no goal yet. `out` are known to be out of play. `unseen` may list those, and the cards `moved`."""
        placed, size = 0, max(map(int.bit_count, hands))
        rest = rules.pack & ~sum(hands) if unseen is None else parse_hand("unseen", unseen)
        guessed = unseen is None and size < rules.full_hand
        if guessed and all(hands[seat].bit_count() == size for seat in rules.seats):
            rest, guessed = 0, False
        for cards in (*hands, out, rest := rest & ~out & ~moved):
            for card in cards_in(cards & ~rules.pack):
                lowest = card_symbol(rules.order[-1])[1:]
                raise CardsearchError(
                    f"a {rules.game} pack has no {card_symbol(card)}: its lowest cards are the {lowest}s."
                )
            for card in cards_in(cards & placed):
                raise CardsearchError(f"the {card_symbol(card)} is given twice. Remove one.")
            placed |= cards
        if not 0 < size <= rules.full_hand:
            raise CardsearchError(
                f"hands: give the hand of the player to move, which has 1 to {rules.full_hand} cards."
            )
        some_gone = bool(rules.breakers & ~placed) or not rules.unled or guessed
        start = Table(rules, leader, (0,) * rules.players, some_gone if broken is None else _flag("broken", broken))
        start = start._replace(opening=size == rules.full_hand)
        barred = parse_hands(lacks, rules.players, "lacks")
        for seat, hand in enumerate(hands):
            for card in cards_in(hand & barred[seat]):
                raise CardsearchError(f"player {seat + 1} both holds and lacks the {card_symbol(card)}. Remove one.")
        limits = tuple(_lengths(rules, lengths))
        setting = Setting(start, None, "", size, tuple(hands), rest, tuple(barred), limits, self.history)
        if setting.spare < 0:
            raise CardsearchError(f"hands of {size} need {-setting.spare} more cards than `unseen` has. Add the rest.")
        if guessed and rules.game != "Skat":
            caution(f"with hands of {size} and no `unseen`, any card may be in play. Give the cards that are left.")
        return setting


def _played_for(setting: Setting, goal: Goal | None, objective: str, taken: Mapping[int, int]) -> Setting:
    start = setting.start._replace(taken=tuple(taken.get(seat, 0) for seat in range(setting.rules.players)))
    return replace(setting, start=start, goal=goal, objective=objective)


def _points(points: object, at_stake: int, in_skat: int, whole_deal: bool) -> int:
    """Declarer's so far. Before the play, they are those of the cards that are in no hand."""
    most = SKAT_POINTS - at_stake
    if points is None and not whole_deal:
        raise CardsearchError("an ending needs `points`: declarer's card points so far, the skat's included.")
    so_far = most if points is None else whole("points", points, 0, SKAT_POINTS)
    if so_far > most:
        raise CardsearchError(f"points is {so_far}, but {at_stake} of the 120 are still to be taken. Correct it.")
    if so_far < (least := most if whole_deal else in_skat):
        raise CardsearchError(f"points is {so_far}, but it includes the skat, which has {least}. Correct it.")
    return so_far


def _discards(rules: Rules, twelve: Hand) -> Iterator[tuple[Card, ...]]:
    """Each pair that differs. Trumps are kept, unless there is little else."""
    plain_cards = twelve & ~rules.trumps
    runs = rules.equals(plain_cards if plain_cards.bit_count() > 4 else twelve, rules.pack)
    yield from ((one[-1], other[-1]) for one, other in combinations(runs, SKAT_CARDS))
    yield from (tuple(run[-SKAT_CARDS:]) for run in runs if len(run) >= SKAT_CARDS)


def _opened(setting: Setting, leader: int | None) -> Setting:
    """Whoever has the two of clubs leads. If they are not named, it follows from whose turn it now is."""
    two = 1 << TWO_OF_CLUBS
    if setting.history[:1] not in ((), (TWO_OF_CLUBS,)):
        raise CardsearchError(
            f"history: the ♣2 must be led to the first trick, not the {card_symbol(setting.history[0])}."
        )
    if leader is None:
        leader = next((seat for seat, hand in enumerate(setting.hands) if hand & two), None)
    if leader is None:
        mover, *others = (seat for seat, hand in enumerate(setting.hands) if hand.bit_count() == setting.size)
        if others:
            raise CardsearchError("several hands are given, and none has the ♣2. Say who led it with `leader`.")
        # Counted from a lead by the first player, the cards say how far round the turn has gone.
        leader = (mover - reduce(Table.then, setting.history, setting.start._replace(leader=0)).mover) % 4
    if setting.unseen & two and setting.hands[leader].bit_count() < setting.size:
        hands = tuple(hand | two * (seat == leader) for seat, hand in enumerate(setting.hands))
        setting = replace(setting, hands=hands, unseen=setting.unseen ^ two)
    if not setting.hands[leader] & two:
        raise CardsearchError(
            f"player {leader + 1} does not hold the ♣2, which must be led to the first trick. "
            'Give every card before your turn in `history`: ["C2", ...].'
        )
    return replace(setting, start=setting.start._replace(leader=leader))


def _lengths(rules: Rules, written: object) -> Iterator[Length]:
    texts = [written] if isinstance(written, str) else written
    if not isinstance(texts, list | tuple) or len(texts) > rules.players:
        raise CardsearchError('lengths must be a list, the first player\'s first: ["", "3+ trumps, no clubs"].')
    names = {spelling: name for name in rules.suits for spelling in (name, name.removesuffix("s"))}
    if rules.has_trumps:
        trump = suit_of(rules.suits[first := next(iter(rules.suits))][-1]).word
        names = dict.fromkeys(("trumps", "trump", trump, trump.removesuffix("s")), first) | names
    for seat, text in enumerate(texts):
        for part in filter(None, map(str.strip, re.split(r"[,;]|\band\b", plain(str(text)).lower()))):
            with located(f"lengths, player {seat + 1}"):
                match = _LENGTH.fullmatch(part)
                if not match or (suit := match[2] or match[3]) not in names:
                    raise CardsearchError(
                        f"{quoted(part)} is not a length. Write 3+, 0-1 or no, and one of: {', '.join(rules.suits)}."
                    )
                yield Length(seat, names[suit], parse_range((match[1] or match[4]).replace("no", "0"), rules.full_hand))


def _one_of(key: str, given: object, names: Sequence[str], synonyms: Mapping[str, str] | None = None) -> str:
    word = plain(str(given)).strip().lower()
    suits = {spelling: suit.word for suit in Suit for spelling in (suit.name.lower(), suit.symbol, suit.word[:-1])}
    if (name := word if word in names else {**suits, **(synonyms or {})}.get(word)) not in names:
        raise CardsearchError(f"{key} is {quoted(str(given))}. {suggest(word[:80], names)}")
    return str(name)


def _card(key: str, written: object) -> Hand:
    with located(key):
        return 0 if written is None else 1 << notation.parse_card(str(written))


def _flag(key: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise CardsearchError(f"{key} must be true or false.")
    return value


def _each(key: str, written: object, most: int) -> list[int]:
    if not isinstance(written, list | tuple) or len(written) != 4:
        raise CardsearchError(f"{key} must be a list of four numbers, the first player's first.")
    return [whole(key, each, 0, most) for each in written]
