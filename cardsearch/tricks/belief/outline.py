"""The start of a plan, as a line of play that a club player can follow.

The line keeps every history that fits what it has said so far. It names a card only where the plan plays that
card in all of them, and adds a condition to make that so. Histories in which the play no longer matters are
passed over, and so are cards that go without saying.
"""

from collections import Counter
from collections.abc import Iterable
from itertools import combinations, groupby, islice

from cardsearch.core.position import Deals, Floats
from cardsearch.tricks.belief.clues import Clue, clues
from cardsearch.tricks.belief.cursor import Course
from cardsearch.tricks.belief.histories import History, Move, likely_plays
from cardsearch.tricks.cards import Card, card_symbol, suit_of
from cardsearch.tricks.evidence import listed
from cardsearch.tricks.rules import equal_cards, winning_turn

MOST_TRICKS = 3
MOST_FORKS = 2
MOST_CLUES = 2
MOST_HISTORIES = 600
WORTH_TELLING = 0.12
"""The share of the sampled deals that earns a branch its words."""


def tell(opening: Course, deals: Deals, weights: Floats) -> str:
    """`deals` are those in which the plan wins something."""
    histories = [History(opening, deals)]
    text, forks = _order(histories), 0
    if not len(deals):
        return f"{text[0].upper()}{text[1:]}. After that, against the best defence, your cards make no difference."
    likely = likely_plays(opening, deals, weights, end=(len(opening.play.cards) // 4 + MOST_TRICKS) * 4)
    enough = WORTH_TELLING * likely[opening.play.cards]
    while True:
        since = histories[0].move.turn
        histories = list(islice((after for history in histories for after in history.onwards()), MOST_HISTORIES + 1))
        counts = {history: likely[history.course.play.cards] for history in histories}
        if len(histories) > MOST_HISTORIES or sum(counts.values()) < enough:
            break
        in_step = _same(history.move[:2] for history in histories) and not any(map(_defending, histories))
        if in_step and all(map(_routine, histories)):
            continue
        if in_step and _same(history.move for history in histories):
            text += f"{' and' if histories[0].move.turn // 4 == since // 4 else ', then'} {_order(histories)}"
            continue
        if forks == MOST_FORKS or not (fork := _fork(counts, since, enough)):
            break
        words, histories = fork
        text, forks = f"{text}. {'Then, if' if forks else 'If'} {words}", forks + 1
    return f"{text[0].upper()}{text[1:]}."


def _fork(counts: dict[History, int], since: int, enough: float) -> tuple[str, list[History]] | None:
    """Words for the likeliest answer and for its chief rival, which comes first; and the histories to go on with."""
    seen = {history: clues(history.course.view, history.course.play, since) for history in counts}
    answers: Counter[Move] = Counter()
    for history, count in counts.items():
        answers[history.move] += count
    branches = [_branch(move, seen, counts) for move, count in answers.most_common(2) if count >= enough]
    told = [(condition, fits) for condition, fits in branches if sum(counts[each] for each in fits) >= enough]
    if all(_routine(history) and not _defending(history) for _, fits in told for history in fits):
        return None
    words = [f"{condition}, {_order(fits)}" for condition, fits in reversed(told)]
    return "; if ".join(words), told[0][1]


def _branch(move: Move, seen: dict[History, frozenset[Clue]], counts: dict[History, int]) -> tuple[str, list[History]]:
    """The plainest condition under which the plan always makes `move`, and the histories that meet it, if any."""
    right = [history for history in seen if history.move == move]
    wrong = {seen[history] for history in seen if history.move != move}
    sampled = [history for history in right if counts[history]]
    typical = max(sampled, key=counts.__getitem__)
    exceptions = {clue: {other for other in wrong if clue in other} for clue in seen[typical]}
    sure = [
        chosen
        for size in range(1, MOST_CLUES + 1)
        for chosen in combinations(sorted(exceptions), size)
        if sum(clue.lead for clue in chosen) == _defending(typical)
        and not set.intersection(*(exceptions[clue] for clue in chosen))
    ]
    if not sure:
        return "", []

    def merit(chosen: tuple[Clue, ...]) -> float:
        covered = sum(counts[history] for history in sampled if seen[history].issuperset(chosen))
        return covered / sum(clue.fuss for clue in chosen)

    chosen = max(sure, key=merit)
    parts = [
        f"{subject} {', '.join(clue.predicate for clue in group)}"
        for subject, group in groupby(chosen, key=lambda clue: clue.subject)
    ]
    return listed(parts, "and"), [history for history in right if seen[history].issuperset(chosen)]


def _same(things: Iterable[object]) -> bool:
    return len(set(things)) == 1


def _defending(history: History) -> bool:
    """Whether this is the player's first card to a trick that someone else has led."""
    play = history.course.play
    return bool(play.trick) and not set(play.seats[-len(play.trick) :]) & set(history.course.view.controlled)


def _routine(history: History) -> bool:
    """Whether the card is not a lead or a ruff, and the choice cannot change who wins the trick."""
    course, card = history.course, history.move.card
    play, runs = course.play, equal_cards(course.legal, course.live)
    if not play.trick or _verb(course, card) == "ruff with":
        return False
    if len(runs) == 1 or not any(_heads(course, run[0]) for run in runs) or suit_of(card) != suit_of(play.trick[0]):
        return True
    best = winning_turn(play.trick, play.trump)
    return best == len(play.trick) - 2 and _master(course, play.trick[best])


def _heads(course: Course, card: Card) -> bool:
    trick = course.play.trick
    return winning_turn((*trick, card), course.play.trump) == len(trick)


def _master(course: Course, card: Card) -> bool:
    """Whether all the higher cards of its suit are gone, or are the player's own."""
    view = course.view
    others = course.live & ~sum(view.layout.held(seat) for seat in view.controlled)
    return not others & suit_of(card).cards & ((1 << card) - 1)


def _order(histories: list[History]) -> str:
    """Their one move in the imperative, with a verb that is true in all of them."""
    turn, seat, card = histories[0].move
    verbs = {_verb(history.course, card) for history in histories}
    verb = verbs.pop() if len(verbs) == 1 else "play" if turn % 4 else "lead"
    owner = "dummy's " if seat == histories[0].course.view.stakes.dummy else ""
    return f"{verb} {owner}{card_symbol(card)}"


def _verb(course: Course, card: Card) -> str:
    play, suit = course.play, suit_of(card)
    if not play.trick:
        return "cash" if _master(course, card) and play.trump in (None, suit) else "lead"
    if suit != suit_of(play.trick[0]):
        return "ruff with" if suit == play.trump else "throw"
    return "win with" if len(play.trick) == 3 and _heads(course, card) else "play"
